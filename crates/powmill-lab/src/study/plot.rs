//! A plot, as data. The report draws it.

/// Lines over a shared pair of axes.
pub(super) struct Plot {
    /// The file is `STUDY-NAME.svg`.
    pub name: String,
    /// About 60 characters fit.
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

#[derive(Clone)]
pub(super) struct Axis {
    pub label: String,
    pub scale: Scale,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    /// Logarithmic, marked at 1, 2 and 5 times the powers of ten.
    Log10,
    /// Logarithmic, marked at the powers of two.
    Log2,
}

pub(super) struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// The paper's own numbers. They are dashed, in the colour of our series of the same name.
    pub printed: bool,
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), scale: Scale::Linear }
    }

    pub fn log(label: impl Into<String>) -> Self {
        Self { label: label.into(), scale: Scale::Log10 }
    }

    /// For sizes in bits or words.
    pub fn doubling(label: impl Into<String>) -> Self {
        Self { label: label.into(), scale: Scale::Log2 }
    }
}

impl Plot {
    pub fn new(name: impl Into<String>, title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { name: name.into(), title: title.into(), x, y, series: Vec::new() }
    }

    /// Adds a point of ours to the series of that name, which starts with its first point.
    pub fn measured(&mut self, series: &str, x: f64, y: f64) {
        self.add(series, false, (x, y));
    }

    /// Adds a point of the paper's.
    pub fn printed(&mut self, series: &str, x: f64, y: f64) {
        self.add(series, true, (x, y));
    }

    fn add(&mut self, name: &str, printed: bool, point: (f64, f64)) {
        match self.series.iter_mut().find(|series| series.name == name && series.printed == printed) {
            Some(series) => series.points.push(point),
            None => self.series.push(Series { name: name.to_owned(), points: vec![point], printed }),
        }
    }
}
