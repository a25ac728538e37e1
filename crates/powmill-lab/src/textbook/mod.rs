//! Textbook multiplication and reduction, after chapters 3 and 4 of Joseph (2005).
