//! What is kept between calls: the lock's level, each session's state, and the ledger.

pub mod atomic;
