//! Genus and quotients.
