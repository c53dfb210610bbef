//! Games on piles, from text.
