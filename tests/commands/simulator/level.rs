//! `simulator level`.
