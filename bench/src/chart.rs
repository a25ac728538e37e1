//! The README's chart, drawn from the published report so that the two always agree.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Result;

/// Each bar's name, and the table and row that give its ratio.
const BARS: [(&str, &str, &str); 9] = [
    ("one power, 2048 bits", "One power, constant-time", "2048/2048"),
    ("one power, 4096 bits", "One power, constant-time", "4096/4096"),
    ("a batch, 2048 bits", "Batches, constant-time", "2048/2048, 64 rows, one modulus"),
    ("RSA-3072 signing, in a batch", "RSA", "3072, sign, 64 rows"),
    ("Paillier-2048 encryption, in a batch", "Paillier", "2048, encrypt, 64 rows"),
    ("a fixed base, 4096/256 bits", "A fixed base", "4096/256, constant-time, singly"),
    ("the same, in a batch", "A fixed base", "4096/256, constant-time, 256 rows"),
    ("a product of 1,000 public powers", "Products of powers", "2048/256, 1000 terms"),
    ("a fixed base, public, in a batch", "A fixed base", "4096/256, variable-time, 256 rows"),
];

fn ratio(report: &str, title: &str, label: &str) -> Option<f64> {
    let table = report.split("\n## ").find(|table| table.lines().next() == Some(title))?;
    let mut rows =
        table.lines().filter(|line| line.starts_with('|')).map(|line| line.split('|').map(str::trim));
    let column = rows.next()?.position(|name| name == "ratio")?;
    rows.find(|row| row.clone().nth(1) == Some(label))?.nth(column)?.parse().ok()
}

pub fn draw() -> Result<()> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let report = std::fs::read_to_string(docs.join("performance.md"))?;
    let find = |&(_, title, label): &(&str, &str, &str)| {
        ratio(&report, title, label).ok_or(format!("docs/performance.md has no ratio for {title}: {label}"))
    };
    let ratios = BARS.iter().map(find).collect::<std::result::Result<Vec<_>, _>>()?;

    const LEFT: i32 = 260;
    const ROW: i32 = 28;
    let (path, bottom) = (docs.join("plots/headline.svg"), 40 + ROW * BARS.len() as i32);
    let area = SVGBackend::new(&path, (720, bottom as u32 + 30)).into_drawing_area();
    let longest = ratios.iter().copied().fold(1.0, f64::max);
    let x = |ratio: f64| LEFT + (400.0 * ratio / longest) as i32;
    let text = |side| TextStyle::from(("sans-serif", 16)).pos(Pos::new(side, VPos::Center));
    area.fill(&WHITE)?;
    area.draw_text("Speed over the faster of GMP and OpenSSL, on one core", &text(HPos::Center), (360, 18))?;
    for ((y, (name, ..)), ratio) in (52..).step_by(ROW as usize).zip(BARS).zip(ratios) {
        area.draw_text(name, &text(HPos::Right), (LEFT - 8, y))?;
        area.draw(&Rectangle::new([(LEFT, y - 9), (x(ratio), y + 9)], RGBColor(0, 114, 178).filled()))?;
        area.draw_text(&format!("{ratio:.1}×"), &text(HPos::Left), (x(ratio) + 6, y))?;
    }
    area.draw(&PathElement::new([(x(1.0), 38), (x(1.0), bottom)], RGBColor(230, 159, 0).stroke_width(2)))?;
    area.draw_text("the peer", &text(HPos::Center), (x(1.0), bottom + 12))?;
    Ok(area.present()?)
}
