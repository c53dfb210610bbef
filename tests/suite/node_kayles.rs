//! Node Kayles, and graphs as text.
