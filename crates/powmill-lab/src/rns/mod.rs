//! Residue number systems, after Cucu-Laurenciu (2010).
