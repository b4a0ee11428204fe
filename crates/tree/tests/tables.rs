//! The tables of operators, built-in variables and scalars. A change to a row shows in review.

use std::fmt::Write;

use glasswing_lang::{SpirvVersion, Stage};
use glasswing_tree::{BuiltIn, BuiltInNeeds, Op, Scalar};

#[test]
fn operators() {
    let row = |op: &Op| format!("{op:?} {:?} {:?} {:?}\n", op.dump_name(), op.lowering(), op.capabilities());
    insta::assert_snapshot!(Op::ALL.iter().map(row).collect::<String>());
}

/// What a fragment shader of SPIR-V 1.0 needs, and then each stage and version that needs something else.
#[test]
fn built_in_variables() {
    let spell = |BuiltInNeeds { capability, extension }| {
        format!(
            "{} {}",
            capability.map(|capability| format!("{capability:?}")).unwrap_or_default(),
            extension.unwrap_or("")
        )
    };
    let mut text = String::new();
    for &built_in in BuiltIn::ALL {
        let usual = spell(built_in.needs(Stage::Fragment, SpirvVersion(0)));
        let lazy = if built_in.needs_only_if_used() { " if used" } else { "" };
        let names = [built_in.dump_name(), built_in.storage_name().unwrap_or("")].join(" ");
        writeln!(text, "{}: {:?} {}{lazy}", names.trim(), built_in.spirv(), usual.trim()).unwrap();
        for stage in [Stage::Vertex, Stage::TessEvaluation, Stage::Geometry] {
            let mut last = usual.clone();
            for minor in 0..=6 {
                let needs = spell(built_in.needs(stage, SpirvVersion(minor)));
                if needs != last {
                    writeln!(text, "    {stage:?} from 1.{minor}: {}", needs.trim()).unwrap();
                }
                last = needs;
            }
        }
    }
    insta::assert_snapshot!(text);
}

#[test]
fn scalars() {
    let row = |scalar: Scalar| {
        let traits = [scalar.is_storage_only(), scalar.is_microscaling(), scalar.has_precision()];
        format!("{} {:?} {:?} {} {traits:?}\n", scalar.name(), scalar.prefix(), scalar.class(), scalar.bits())
    };
    insta::assert_snapshot!(Scalar::all().map(row).collect::<String>());
}
