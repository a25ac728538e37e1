//! An axis fitted to the data, linear or logarithmic, with round marks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::study::plot::Scale;

const MOST_MARKS: usize = 9;

pub(super) struct Fitted {
    scale: Scale,
    /// The ends, after [`Scale::position`].
    low: f64,
    high: f64,
}

impl Scale {
    /// Where a value lies. Not finite for one that the scale cannot show.
    pub(super) fn position(self, value: f64) -> f64 {
        if self == Self::Linear { value } else { value.ln() }
    }
}

impl Fitted {
    /// Covers `values`, whose positions are finite, with a margin.
    pub fn new(scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let ends = values.map(|value| scale.position(value)).map(|at| (at, at));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let margin = if high > low { 0.05 * (high - low) } else { 0.5 };
        Self { scale, low: low - margin, high: high + margin }
    }

    /// Multiples of 1, 2 or 5 times a power of ten.
    fn even_marks(&self) -> Vec<f64> {
        let Range { start, end } = self.range();
        let least = (end - start) / (MOST_MARKS - 1) as f64;
        let unit = 10f64.powf(least.log10().floor());
        let step = unit * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= least).unwrap_or(10.0);
        ((start / step).ceil() as i64..=(end / step).floor() as i64).map(|i| i as f64 * step).collect()
    }

    /// The multiples by `factors` of the powers of `base` that lie on the axis.
    fn power_marks(&self, base: f64, factors: &[f64]) -> Vec<f64> {
        let powers = (self.low / base.ln()).floor() as i32..=(self.high / base.ln()).ceil() as i32;
        let marks = powers.flat_map(|i| factors.iter().map(move |factor| factor * base.powi(i)));
        marks.filter(|mark| self.range().contains(mark)).collect()
    }
}

impl Ranged for Fitted {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let part = (self.scale.position(*value) - self.low) / (self.high - self.low);
        from + (part * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        let choices = match self.scale {
            Scale::Linear => return self.even_marks(),
            Scale::Log10 => [self.power_marks(10.0, &[1.0, 2.0, 5.0]), self.power_marks(10.0, &[1.0])],
            Scale::Log2 => [self.power_marks(2.0, &[1.0]), self.power_marks(4.0, &[1.0])],
        };
        let [fine, coarse] = choices;
        match fine.len() {
            0..3 => self.even_marks(),
            3..=MOST_MARKS => fine,
            _ => coarse,
        }
    }

    fn range(&self) -> Range<f64> {
        if self.scale == Scale::Linear { self.low..self.high } else { self.low.exp()..self.high.exp() }
    }
}

impl ValueFormatter<f64> for Fitted {
    fn format(value: &f64) -> String {
        ((value * 1e6).round() / 1e6).to_string()
    }
}
