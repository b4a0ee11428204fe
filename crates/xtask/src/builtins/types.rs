//! Turns the types and qualifiers of the data files into Rust expressions.

use crate::Result;

const SCALARS: [(&str, &str); 20] = [
    ("bool", "Bool"),
    ("int", "Int"),
    ("uint", "Uint"),
    ("float", "Float"),
    ("double", "Double"),
    ("i8", "Int8"),
    ("u8", "Uint8"),
    ("i16", "Int16"),
    ("u16", "Uint16"),
    ("i64", "Int64"),
    ("u64", "Uint64"),
    ("f16", "Float16"),
    ("bf16", "BFloat16"),
    ("e5m2", "FloatE5M2"),
    ("e4m3", "FloatE4M3"),
    ("e2m1", "FloatE2M1"),
    ("e3m2", "FloatE3M2"),
    ("e2m3", "FloatE2M3"),
    ("ue8m0", "FloatUE8M0"),
    ("mxint8", "FloatMxInt8"),
];

const VECTORS: [(&str, &str); 3] = [("vec", "Float"), ("ivec", "Int"), ("uvec", "Uint")];

const OPAQUES: [(&str, &str); 6] = [
    ("atomic_uint", "AtomicUint"),
    ("accelerationStructure", "AccelerationStructure"),
    ("rayQuery", "RayQuery"),
    ("hitObjectNV", "HitObjectNv"),
    ("hitObjectEXT", "HitObjectExt"),
    ("function", "Function"),
];

/// The words that stand for many types.
const WILDCARDS: [(&str, &str); 9] = [
    ("void", "Exact"),
    ("any", "Any"),
    ("coopmat", "Of(Family::CooperativeMatrix)"),
    ("coopvec", "Of(Family::CooperativeVector)"),
    ("tensor", "Of(Family::Tensor)"),
    ("tensorLayout", "Of(Family::TensorLayout)"),
    ("tensorView", "Of(Family::TensorView)"),
    ("footprint.2", "Footprint(2)"),
    ("footprint.3", "Footprint(3)"),
];

const SAMPLER_KINDS: [(&str, &str); 5] = [
    ("sampler", "Combined"),
    ("texture", "Texture"),
    ("image", "Image"),
    ("subpass", "Subpass"),
    ("attachment", "Attachment"),
];

/// Each is tried as a prefix, in order.
const DIMS: [(&str, &str); 8] = [
    ("2DRect", "Rect"),
    ("1D", "D1"),
    ("2D", "D2"),
    ("3D", "D3"),
    ("Cube", "Cube"),
    ("Buffer", "Buffer"),
    ("External", "External"),
    ("Yuv", "Yuv"),
];

const FLAGS: [(&str, &str); 10] = [
    ("own", "OWN_STORAGE_NAME"),
    ("flat", "FLAT"),
    ("smooth", "SMOOTH"),
    ("patch", "PATCH"),
    ("perprimitive", "PER_PRIMITIVE"),
    ("perview", "PER_VIEW"),
    ("volatile", "VOLATILE"),
    ("readonly", "READ_ONLY"),
    ("writeonly", "WRITE_ONLY"),
    ("memory", "COHERENT VOLATILE NON_TEMPORAL"),
];

const PRECISIONS: [(&str, &str); 3] = [("lowp", "Low"), ("mediump", "Medium"), ("highp", "High")];

const OTHER_WORDS: [&str; 8] = ["exactly", "in", "out", "inout", "uniform", "const", "location0", "-"];

fn find(table: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    table.iter().find(|row| row.0 == word).map(|row| row.1)
}

/// Qualifiers, a type and array sizes, as in `out highp vec3[2]`.
pub struct Typed<'a> {
    pub words: Vec<&'a str>,
    pub name: &'a str,
    pub sizes: Vec<&'a str>,
}

impl<'a> Typed<'a> {
    pub fn parse(text: &'a str) -> Result<Typed<'a>> {
        let mut words: Vec<&str> = text.split_whitespace().collect();
        let mut parts = words.pop().ok_or("a type is missing")?.split('[').map(|part| part.trim_end_matches(']'));
        let is_known = |word: &str| {
            OTHER_WORDS.contains(&word)
                || find(&FLAGS, word).or(find(&PRECISIONS, word.trim_start_matches("es-"))).is_some()
        };
        if let Some(word) = words.iter().find(|word| !is_known(word)) {
            return Err(format!("`{word}` is no qualifier").into());
        }
        Ok(Typed { words, name: parts.next().unwrap_or_default(), sizes: parts.collect() })
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    /// The flags, and the precisions on the desktop and in ES.
    pub fn qualifiers(&self) -> String {
        let flags: Vec<&str> = self.words.iter().filter_map(|word| find(&FLAGS, word)).collect();
        // The samplers that have a default precision in ESSL.
        if ["2D", "Cube", "External", "Yuv"].iter().any(|shape| self.name.strip_prefix("float.sampler.") == Some(shape))
        {
            return "flags!(), [P::None, P::Low]".to_owned();
        }
        let precision = |prefix| {
            self.words.iter().find_map(|word| find(&PRECISIONS, word.trim_start_matches(prefix))).unwrap_or("None")
        };
        format!("flags!({}), [P::{}, P::{}]", flags.join(" "), precision(" "), precision("es-"))
    }

    /// The type without array sizes, and the pattern that it is part of. `None` is a sampler that does not exist.
    pub fn element(&self) -> Result<Option<(String, String)>> {
        let exact = |ty: String| Ok(Some((ty, "Exact".to_owned())));
        if let Some(pattern) = find(&WILDCARDS, self.name) {
            return Ok(Some(("Type::VOID".to_owned(), pattern.to_owned())));
        } else if let Some(opaque) = find(&OPAQUES, self.name) {
            return exact(format!("Type::opaque(Opaque::{opaque})"));
        } else if let Some(scalar) = find(&VECTORS, self.name.trim_end_matches(['2', '3', '4'])) {
            return exact(format!("Type::vector({scalar}, {})", &self.name[self.name.len() - 1..]));
        }
        let parts: Vec<&str> = self.name.split('.').collect();
        let scalar = find(&SCALARS, parts[0]).ok_or_else(|| format!("`{}` is no type", self.name))?;
        let plain = format!("Type::scalar({scalar})");
        match parts[1..] {
            [] | ["1"] => exact(plain),
            [size @ ("2" | "3" | "4")] => exact(format!("Type::vector({scalar}, {size})")),
            ["long"] => Ok(Some((plain, "Long(0)".to_owned()))),
            ["coopmatNV"] => Ok(Some((plain, "Of(Family::CooperativeMatrixNv)".to_owned()))),
            [size] => Ok(Some((plain, format!("Long({})", size.parse::<u8>()?)))),
            [columns @ ("2" | "3" | "4"), rows] => exact(format!("Type::matrix({scalar}, {columns}, {rows})")),
            [kind, shape] => Ok(sampler(scalar, kind, shape)?.map(|ty| (ty, "Exact".to_owned()))),
            _ => Err(format!("`{}` is no type", self.name).into()),
        }
    }
}

fn sampler(scalar: &str, kind: &str, shape: &str) -> Result<Option<String>> {
    let kind = find(&SAMPLER_KINDS, kind).ok_or_else(|| format!("`{kind}` is no kind of sampler"))?;
    let dim = DIMS.iter().find(|row| shape.starts_with(row.0)).ok_or_else(|| format!("`{shape}` is no shape"))?.1;
    let [multisampled, arrayed, shadow] = ["MS", "Array", "Shadow"].map(|word| shape.contains(word));
    let exists = !shadow || (kind == "Combined" && scalar.starts_with("Float"));
    Ok(exists.then(|| format!("sampler({kind}, {scalar}, Dim::{dim}, [{multisampled}, {arrayed}, {shadow}])")))
}
