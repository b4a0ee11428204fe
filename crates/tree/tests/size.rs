//! The limit on a unit's size.

use glasswing_base::{Names, SourceMap};
use glasswing_lang::{Dialect, Language, Profile, Stage};
use glasswing_tree::{MAX_SIZE, Unit};

#[test]
fn work_that_leaves_no_node_counts_towards_the_limit() {
    let dialect = Dialect::new(Language::Glsl, Stage::Compute, 450, Profile::Core, None);
    let mut unit = Unit::new(dialect, Names::default(), SourceMap::default());
    unit.charge(MAX_SIZE / 2);
    assert!(!unit.is_too_large());
    unit.charge(MAX_SIZE / 2 + 1);
    assert!(unit.is_too_large());
}
