//! Takes the code, the positions and the comments out of a TASTy file. Only `inline` definitions keep their bodies.
//!
//! Addresses must not move, so what goes is overwritten with zeros, which compress to almost nothing. A signature may
//! share a type with a body; such a type stays.

use rustc_hash::FxHashSet;

use super::layout::{Layout, name};
use super::tree::{Cursor, Node, starts_with_name, tag};

pub fn strip(bytes: &[u8]) -> Option<Vec<u8>> {
    let layout = Layout::read(bytes)?;
    let ((trees_name, trees), attributes) = (layout.section("ASTs")?, layout.section("Attributes"));
    let mut kept =
        Kept { source: trees, trees: vec![0; trees.len()], names: FxHashSet::default(), shared: FxHashSet::default() };
    Cursor::new(trees).try_for_each(|node| kept.tree(node))?;
    kept.names.extend([trees_name].into_iter().chain(attributes.map(|(name, _)| name)));

    let mut out = layout.header.to_vec();
    write_block(&mut out, &kept.name_table(&layout));
    for (name, contents) in [(trees_name, kept.trees.as_slice())].into_iter().chain(attributes) {
        write_natural(&mut out, name);
        write_block(&mut out, contents);
    }
    Some(out)
}

struct Kept<'a> {
    source: &'a [u8],
    trees: Vec<u8>,
    names: FxHashSet<usize>,
    shared: FxHashSet<usize>,
}

impl Kept<'_> {
    fn tree(&mut self, node: Node) -> Option<()> {
        self.head(node);
        self.names.extend(starts_with_name(node.tag).then(|| node.index()));
        match node.tag {
            tag::SHARED_TERM | tag::SHARED_TYPE if self.shared.insert(node.index()) => {
                self.tree(node.rest.node_at(node.index())?)
            }
            tag::BOUND_PARAM => self.copy(node.rest.range()),
            tag::POLY | tag::LAMBDA | tag::METHOD => {
                let (result, params, _) = node.signature()?;
                self.names.extend(params.iter().map(|&(_, name)| name));
                params.into_iter().map(|(ty, _)| ty).chain([result]).try_for_each(|ty| self.tree(ty))?;
                self.copy(node.rest.range())
            }
            _ => {
                let code = code_in(node);
                let is_code = |part: Node| code.contains(&part.address);
                node.rest
                    .into_iter()
                    .try_for_each(|part| if is_code(part) { self.outline(part) } else { self.tree(part) })
            }
        }
    }

    /// Keeps only what it takes to skip the tree.
    fn outline(&mut self, node: Node) -> Option<()> {
        self.head(node);
        node.first().filter(|_| node.tag < tag::PACKAGE).map_or(Some(()), |inner| self.outline(inner))
    }

    fn head(&mut self, node: Node) {
        self.copy(node.address..node.rest.range().start);
    }

    fn copy(&mut self, range: std::ops::Range<usize>) -> Option<()> {
        self.trees.get_mut(range.clone())?.copy_from_slice(&self.source[range]);
        Some(())
    }

    /// Indices must not move either, so a name that goes becomes empty. A name is made of earlier ones.
    fn name_table(&mut self, layout: &Layout) -> Vec<u8> {
        for (index, &(kind, mut parts)) in layout.names.iter().enumerate().rev() {
            if kind != name::TEXT && self.names.contains(&index) {
                self.names.extend(std::iter::from_fn(|| parts.natural()));
            }
        }
        let mut table = Vec::new();
        for (index, &(kind, contents)) in layout.names.iter().enumerate() {
            let (kind, contents) =
                if self.names.contains(&index) { (kind, contents.bytes()) } else { (name::TEXT, &[][..]) };
            table.push(kind);
            write_block(&mut table, contents);
        }
        table
    }
}

/// The addresses of the parts that are code: a definition's body, or a class's statements.
fn code_in(node: Node) -> Vec<usize> {
    let parts: Vec<Node> = match node.tag {
        tag::VAL | tag::DEF if !node.has(tag::INLINE) => node.type_and_body().skip(1).collect(),
        tag::TEMPLATE => {
            let body = node.parts().skip_while(|part| part.tag != tag::DEF);
            body.filter(|part| !matches!(part.tag, tag::VAL | tag::DEF | tag::TYPE)).collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter().map(|part| part.address).collect()
}

fn write_natural(out: &mut Vec<u8>, number: usize) {
    let digits = number.checked_ilog2().unwrap_or(0) / 7;
    out.extend(
        (0..=digits).rev().map(|place| (number >> (7 * place)) as u8 & 0x7F | if place == 0 { 0x80 } else { 0 }),
    );
}

fn write_block(out: &mut Vec<u8>, contents: &[u8]) {
    write_natural(out, contents.len());
    out.extend_from_slice(contents);
}
