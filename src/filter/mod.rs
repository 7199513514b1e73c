//! Subscription filters.

pub mod sql;
