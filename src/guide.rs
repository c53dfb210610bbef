//! The manual. Start with [`your_own_game`].
//!
//! These are the pages of `docs/`. The module exists only in the documentation.

/// The first definition of a link wins, so these replace those to other files at a page's end.
macro_rules! page {
    ($name:ident, $file:literal) => {
        #[doc = "[your-own-game]: crate::guide::your_own_game"]
        #[doc = "[tables]: crate::guide::tables"]
        #[doc = "[rules]: crate::guide::rules"]
        #[doc = "[board-games]: crate::guide::board_games"]
        #[doc = "[browser]: crate::guide::browser"]
        #[doc = "[cycles]: crate::guide::cycles"]
        #[doc = "[saving]: crate::guide::saving"]
        #[doc = "[misere]: crate::guide::misere"]
        #[doc = "[games]: crate::guide::games"]
        #[doc = "[graph-games]: crate::guide::graph_games"]
        #[doc = "[limits]: crate::guide::limits"]
        #[doc = "[solver]: crate::guide::solver"]
        #[doc = "[chomp]: crate::guide::chomp"]
        #[doc = "[speed]: crate::guide::speed"]
        #[doc = "[file-formats]: crate::guide::file_formats"]
        #[doc = "[table-format]: crate::guide::table_format"]
        #[doc = ""]
        #[doc = include_str!(concat!("../docs/", $file))]
        pub mod $name {}
    };
}

page!(your_own_game, "your-own-game.md");
page!(tables, "tables.md");
#[cfg(any(feature = "rules", not(doctest)))]
page!(rules, "rules.md");
#[cfg(any(feature = "serde", not(doctest)))]
page!(board_games, "board-games.md");
page!(browser, "browser.md");
page!(cycles, "cycles.md");
#[cfg(any(feature = "serde", not(doctest)))]
page!(saving, "saving.md");
page!(misere, "misere.md");
page!(games, "games.md");
page!(graph_games, "graph-games.md");
page!(limits, "limits.md");
page!(solver, "solver.md");
page!(chomp, "chomp.md");
page!(speed, "speed.md");
page!(file_formats, "file-formats.md");
page!(table_format, "table-format.md");
