//! Reading one solver's section of a file.

use std::collections::BTreeSet;
use std::hash::Hash;

use foldhash::HashSet;

use crate::control::Pacer;
use crate::error::{Error, FileProblem};
use crate::file::Failure;
use crate::game::{FactReader, Game, position_text};
use crate::positions::{Column, Fact, Memo, Rules, SmallValues, Store};
use crate::solver::{Knowledge, Solver};
use crate::values::{Nimber, Verdict};

impl<State> FactReader<'_, '_, State> {
    /// Adds to what `inner` knows, taking each of its positions out of one of the outer game.
    pub fn solver<G: Game>(
        &mut self,
        inner: &mut Solver<G>,
        extract: impl Fn(State) -> Option<G::State>,
    ) -> Result<(), Error> {
        let decode = self.decode;
        self.packed_solver(inner, |bytes| extract(decode(bytes)?))
    }

    /// Adds to what `inner` knows, making each of its positions from bytes.
    pub fn packed_solver<G: Game>(
        &mut self,
        inner: &mut Solver<G>,
        decode: impl Fn(&[u8]) -> Option<G::State>,
    ) -> Result<(), Error> {
        let inner = inner.within(self.reading.job);
        let mut nested = FactReader { reading: self.reading, decode: &decode };
        inner.run(|query| nested.section(query.rules, query.knowledge))
    }

    fn number(&mut self) -> Result<u64, Error> {
        self.reading.input.number().map_err(|failure| failure.at(self.reading.path))
    }
}

impl<State: Clone + Eq + Hash + Send + Sync> FactReader<'_, '_, State> {
    pub(super) fn section<G: Game<State = State>>(
        &mut self,
        rules: Rules<'_, G>,
        knowledge: &mut Knowledge<State>,
    ) -> Result<(), Error> {
        let (is_version_1, has_engine) = match *self.bytes()? {
            [] => return Ok(()),
            [has_engine] => (false, has_engine != 0),
            [_, _, _, has_engine] => (true, has_engine != 0),
            _ => return Err(self.damaged("a section begins wrongly")),
        };
        let store = knowledge.store.get_or_insert_with(|| Store::new(self.reading.job));
        if is_version_1 {
            store.with_memo(|memo| self.memo_of_version_1(rules, memo))?;
        } else {
            while let Some(moves) = self.number()?.checked_sub(1) {
                let state = self.state()?;
                self.check_sample(rules.game, &state, moves)?;
            }
            for column in Column::ALL {
                let fact = |column, word| Fact { column, word };
                store.with_memo(|memo| self.column(rules, memo, column, fact))?;
            }
        }
        // An engine that the game has gained since starts empty.
        let Some(engine) = knowledge.engine.as_mut().filter(|_| has_engine) else { return Ok(()) };
        if engine.merges_on_load() {
            return engine.load(self);
        }
        let (mut fresh, before) = (rules.engine(), self.reading.input.len());
        fresh.iter_mut().try_for_each(|fresh| fresh.load(self))?;
        if self.reading.input.len() > before {
            knowledge.engine = fresh;
        }
        Ok(())
    }

    fn memo_of_version_1<G: Game<State = State>>(
        &mut self,
        rules: Rules<'_, G>,
        memo: &mut Memo<State>,
    ) -> Result<(), Error> {
        let _greatest_depth = self.number()?;
        for _ in 0..self.number()? {
            let (state, moves) = (self.state()?, self.number()?);
            self.check_sample(rules.game, &state, moves)?;
        }
        for column in Column::OUTCOMES {
            self.column(rules, memo, column, fact_of_version_1)?;
        }
        for _ in 0..self.number()? {
            self.reading.job.check()?;
            let state = self.state()?;
            let exits = (0..self.number()?).map(|_| self.number().map(Nimber::new));
            let fact = Fact::infinite(&exits.collect::<Result<BTreeSet<_>, _>>()?).costing(2);
            memo.restore(state, fact, &|state| rules.heap_bytes(state), self.reading.job)?;
        }
        Ok(())
    }

    /// Reads the stored successors of `state`, and refuses them unless they are the game's.
    fn check_sample<G: Game<State = State>>(
        &mut self,
        game: &G,
        state: &State,
        moves: u64,
    ) -> Result<(), Error> {
        self.reading.job.check()?;
        let stored: HashSet<State> = (0..moves).map(|_| self.state()).collect::<Result<_, _>>()?;
        let listed = || HashSet::from_iter(game.successors(state).take(2 * moves as usize + 64));
        if game.validate(state).is_ok() && listed() == stored {
            return Ok(());
        }
        let position = position_text(game, state);
        Err(Failure::File(FileProblem::OtherRules { position }).at(self.reading.path))
    }

    fn column<G: Game<State = State>>(
        &mut self,
        rules: Rules<'_, G>,
        memo: &mut Memo<State>,
        column: Column,
        to_fact: fn(Column, u64) -> Fact,
    ) -> Result<(), Error> {
        let (count, job) = (self.number()?, self.reading.job);
        if !job.may_forget() {
            memo.reserve(column, count, job)?;
        }
        let mut pacer = Pacer::new(job);
        for _ in 0..count {
            pacer.step()?;
            let (state, mut fact) = (self.state()?, to_fact(column, self.number()?));
            fact.word =
                fact.word & !Fact::SAVED | if self.reading.is_checkpoint { Fact::SAVED } else { 0 };
            memo.restore(state, fact, &|state| rules.heap_bytes(state), job)?;
        }
        Ok(())
    }
}

/// Version 1 gave most facts a depth: their place in the order of finding.
fn fact_of_version_1(column: Column, word: u64) -> Fact {
    const HAS_DEPTH: u64 = 1 << 58;
    let (depth, high, cost) = (Some(word as u32), (word >> 32) as u32, 1 << (word >> 59));
    let (fact, depth) = match column {
        Column::Values => (Fact::of_value(u64::from(high % (1 << 26)).into()).costing(cost), depth),
        Column::Exclusions if word & HAS_DEPTH != 0 => (Fact::WIN.costing(cost.max(2)), depth),
        Column::Exclusions => (Fact::excluding(SmallValues::from_bits(word)).costing(cost), None),
        _ if high == u32::MAX => (Fact::of_verdict(Verdict::DRAW), depth),
        _ => (Fact { column, word: high.into() }.costing(high), depth),
    };
    let is_early = depth.is_some_and(|depth| depth as usize <= Fact::EARLY_COUNT);
    Fact { word: fact.word | if is_early { Fact::EARLY } else { 0 }, ..fact }
}
