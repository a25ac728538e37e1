use powmill_testkit::paper_examples;

use super::printed::{SIZES, TABLE_5_5, TABLES};
use crate::study::Settings;
use crate::study::findings::{Findings, Verdict};
use crate::study::tests::bench;

#[test]
fn the_constants_are_the_thesiss() {
    let Some(thesis) = paper_examples("joseph_2005") else { return };
    let tables = thesis["mean_operation_counts"].as_object().unwrap();
    for table in &TABLES {
        let prefix = format!("table_{}_", table.number.replace('.', "_"));
        let rows = tables.iter().find(|(name, _)| name.starts_with(&prefix)).unwrap().1;
        for (size, (window, cells)) in table.rows.into_iter().enumerate() {
            let row = &rows[size];
            assert!(row["bits"] == SIZES[size] && row["k"] == window, "{row}");
            assert!(row["q"].is_null() || row["q"] == window - 1, "{row}");
            assert!(
                ["P", "S", "M", "T"].iter().zip(cells).all(|(name, cell)| row["printed"][name] == cell),
                "{row}"
            );
        }
    }
    for ((.., steps), name) in TABLE_5_5.into_iter().zip(["binary", "k_ary_k2", "clnw_k2", "vlnw_k3_q2"]) {
        assert_eq!(thesis["windows_and_chains"]["table_5_5_e_55"][name]["multiplications"], steps);
    }
}

#[test]
fn every_total_of_tables_5_2_to_5_8_is_within_2_percent() {
    let (settings, mut findings) = (Settings::new().quick(), Findings::default());
    super::counts::tables(&bench(&settings, 0.0), &mut findings).unwrap();
    super::counts::table_5_5(&bench(&settings, 0.0), &mut findings).unwrap();
    let rows = &findings.tables[0].rows;
    assert_eq!(rows.len(), 30);
    for row in rows {
        let [paper, here] = [&row[10], &row[11]].map(|cell| cell.parse::<f64>().unwrap());
        assert!((here / paper - 1.0).abs() <= 0.02, "{row:?}");
    }
    assert!(findings.claims.iter().all(|claim| claim.verdict == Verdict::Holds));
}
