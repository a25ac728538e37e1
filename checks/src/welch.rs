//! Welch's t between the times of two classes, after Reparaz, Balasch and Verbauwhede (2017).

pub struct Sample {
    pub is_fixed: bool,
    pub nanos: u64,
}

/// Interruptions give the times a long tail that would hide a small difference, so the test is also
/// made with the times capped at their 90th and 50th percentiles.
const CAPS: [usize; 3] = [100, 90, 50];

/// The median time, and the largest of the three values of |t|.
pub fn compare(samples: &[Sample]) -> (u64, f64) {
    let mut sorted: Vec<u64> = samples.iter().map(|sample| sample.nanos).collect();
    sorted.sort_unstable();
    let percentile = |percent: usize| sorted[(sorted.len() - 1) * percent / 100];
    let largest = CAPS.map(|percent| t(samples, percentile(percent))).into_iter().fold(0.0, f64::max);
    (percentile(50), largest)
}

/// |t| with each time cut down to `longest`. Dropping the longer ones instead could empty a class.
fn t(samples: &[Sample], longest: u64) -> f64 {
    let [(fixed_mean, fixed_error), (random_mean, random_error)] = [true, false].map(|is_fixed| {
        let class = samples.iter().filter(|sample| sample.is_fixed == is_fixed);
        let times: Vec<f64> = class.map(|sample| sample.nanos.min(longest) as f64).collect();
        let count = times.len() as f64;
        let mean = times.iter().sum::<f64>() / count;
        (mean, times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    });
    if fixed_mean == random_mean {
        0.0
    } else {
        (fixed_mean - random_mean).abs() / (fixed_error + random_error).sqrt()
    }
}

#[test]
fn matches_a_worked_example() {
    let class = |is_fixed, times: [u64; 3]| times.map(|nanos| Sample { is_fixed, nanos });
    let samples: Vec<_> = class(true, [1, 2, 3]).into_iter().chain(class(false, [4, 6, 8])).collect();
    // The means are 2 and 6, and the variances 1 and 4.
    assert!((t(&samples, 8) - 4.0 / (5.0f64 / 3.0).sqrt()).abs() < 1e-12);
    // Cut down to 4, the second class has a mean of 4 and no variance.
    assert!((t(&samples, 4) - 2.0 / (1.0f64 / 3.0).sqrt()).abs() < 1e-12);
}
