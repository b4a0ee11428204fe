//! Finds the name that a misspelt one was meant to be.

/// The candidate closest to `name`, if a slip or two of the fingers explains the difference. The first wins a tie.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (name.len() / 3).min(3);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed && name.len() <= 100)
        .map(|candidate| (distance(name.as_bytes(), candidate.as_bytes()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// The insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. Letter case is free.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let same = |i: usize, j: usize| a[i].eq_ignore_ascii_case(&b[j]);
    let mut rows = [(); 3].map(|()| (0..=b.len()).collect::<Vec<_>>());
    for i in 0..a.len() {
        rows.rotate_left(1);
        let [older, old, row] = &mut rows;
        row[0] = i + 1;
        for j in 0..b.len() {
            row[j + 1] = (old[j] + usize::from(!same(i, j))).min(old[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j) {
                row[j + 1] = row[j + 1].min(older[j - 1] + 1);
            }
        }
    }
    rows[2][b.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_names_are_offered() {
        let names = ["normalize", "texture", "textureLod"];
        assert_eq!(nearest("normalise", names), Some("normalize"));
        assert_eq!(nearest("textrue", names), Some("texture"));
        assert_eq!(nearest("textureLOD", names), Some("textureLod"));
        assert_eq!(nearest("sample", names), None);
    }
}
