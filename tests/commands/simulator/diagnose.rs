//! `simulator diagnose`.
