//! Carries bytes from inputs through workers to one ordered output.
