//! Narrows any view to the classes and members that an author names, as in `show=IntegerStack.push`.

use super::{Definition, Listing};
use crate::compiler::name;

impl Listing {
    /// Keeps what the selectors name, inside the first and last lines of its class. No member named is folded.
    ///
    /// A selector is a class (`Stack`, `shapes.Outer.Inner`), which includes its companion and its nested classes, or
    /// a member (`Stack.push`, `push`), which includes its overloads and what is generated for it, such as
    /// `$anonfun$push$1`. The constructor is `this`.
    pub fn narrow(&self, selectors: &[impl AsRef<str>]) -> Listing {
        let is_named = |definition: &&Definition| selectors.iter().any(|selector| definition.is(selector.as_ref()));
        let named: Vec<_> = self.definitions.iter().filter(is_named).collect();
        let mut keep = vec![true; self.lines.len()];
        for definition in &self.definitions {
            if !named.iter().any(|named| named.encloses(definition) || definition.encloses(named)) {
                keep[definition.lines.clone()].fill(false);
            }
        }
        let mut narrowed = self.retain(keep);
        for definition in &mut narrowed.definitions {
            let is_exact = |selector: &str| definition.member.as_deref() == selector.rsplit('.').next();
            definition.is_boilerplate &= !selectors.iter().any(|selector| is_exact(selector.as_ref()));
        }
        narrowed
    }

    /// Keeps the lines that are marked, less the blank ones that no longer separate anything.
    pub fn retain(&self, mut keep: Vec<bool>) -> Listing {
        self.drop_stray_blank_lines(&mut keep);
        self.filter(&keep)
    }

    /// Whether a selector names anything here.
    pub fn shows(&self, selector: &str) -> bool {
        self.definitions.iter().any(|definition| definition.is(selector))
    }

    /// A blank line stays only between two lines that it separates: not twice, at an end, or just inside braces.
    fn drop_stray_blank_lines(&self, keep: &mut [bool]) {
        let (mut blank, mut after_content) = (None, false);
        for (index, line) in self.lines.iter().enumerate() {
            if !keep[index] {
                continue;
            }
            let text = line.text.trim();
            if text.is_empty() {
                keep[index] = false;
                blank = Some(index).filter(|_| after_content);
                continue;
            }
            if let Some(blank) = blank.take() {
                keep[blank] = !text.starts_with('}');
            }
            after_content = !text.ends_with('{');
        }
    }

    fn filter(&self, keep: &[bool]) -> Listing {
        let mut new_index = vec![0];
        keep.iter().for_each(|&kept| new_index.push(new_index[new_index.len() - 1] + usize::from(kept)));
        let moved = self.definitions.iter().filter_map(|definition| {
            let lines = new_index[definition.lines.start]..new_index[definition.lines.end];
            (!lines.is_empty()).then(|| Definition { lines, ..definition.clone() })
        });
        let lines = self.lines.iter().zip(keep).filter(|(_, kept)| **kept).map(|(line, _)| line.clone());
        Listing { lines: lines.collect(), definitions: moved.collect() }
    }
}

impl Definition {
    fn encloses(&self, other: &Definition) -> bool {
        self.lines.start <= other.lines.start && other.lines.end <= self.lines.end
    }

    fn is(&self, selector: &str) -> bool {
        let class = words(&self.class.replace('/', "."));
        let Some(member) = &self.member else {
            return contains(&class, &words(selector));
        };
        let (owner, name) = selector.rsplit_once('.').unwrap_or(("", selector));
        let is_constructor = member == "<init>" && name == "this";
        class.ends_with(&words(owner)) && (is_constructor || contains(&words(member), &words(name)))
    }
}

/// The parts of a name, with operators decoded. A setter goes by the name of its variable.
fn words(name: &str) -> Vec<String> {
    let decoded = name::decode(name);
    let parts = decoded.split(['.', '$']).filter(|part| !part.is_empty());
    parts.map(|part| part.trim_end_matches("_=").to_owned()).collect()
}

fn contains(whole: &[String], part: &[String]) -> bool {
    !part.is_empty() && whole.windows(part.len()).any(|window| window == part)
}
