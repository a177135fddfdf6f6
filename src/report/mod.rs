//! What the lock would have done to past sessions, and what it has done since.

mod layout;
pub mod replay;
pub mod since;
pub mod stats;
pub mod transcript;
