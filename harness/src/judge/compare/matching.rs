//! Pairs each listed element of a set with a written element of its own.
//!
//! Under a tolerance one element may be near several, so the first choice can be a wrong one. With
//! a tolerance of 1, the listed `[4, 3]` and the written `[4, 5]`, the listed 4 must leave the
//! written 4 to the 3. This is bipartite matching: an element that finds no free partner takes one
//! from another, which then looks for a new one. A k-d tree finds the partners, so that a set of
//! 100,000 elements needs no comparison of each with each.

use super::rule::Tolerance;
use super::value::{numeric, poison_bits};
use crate::spirv::reflect::{Number, Scalar};
use std::ops::Range;

/// The bits of each number of an element.
type Element<'a> = &'a [u64];

pub(super) struct Nearness<'a> {
    pub tolerance: &'a Tolerance,
    /// The type of each number of an element, and which component of a vector it is.
    pub fields: Vec<(Scalar, usize)>,
}

impl Nearness<'_> {
    fn in_field(&self, field: usize, a: Element, b: Element) -> bool {
        let (scalar, component) = self.fields[field];
        self.tolerance.allows(a[field], b[field], scalar, component)
    }

    fn in_all(&self, a: Element, b: Element) -> bool {
        (0..self.fields.len()).all(|field| self.in_field(field, a, b))
    }

    /// A key by which all that is near a number sorts next to it. Poison and NaNs, which are near
    /// nothing else, come last.
    fn key(&self, field: usize, element: Element) -> (u8, i128) {
        let (scalar, bits) = (self.fields[field].0, element[field]);
        let sign = 1u64 << (scalar.bits - 1);
        match scalar.number {
            _ if scalar.bits >= 16 && bits == poison_bits(scalar) => (1, 0),
            _ if numeric(bits, scalar).is_nan() => (2, 0),
            Number::Float if bits & sign != 0 => (0, -1 - i128::from(bits ^ sign)),
            Number::Sint if bits & sign != 0 => (0, i128::from(bits) - 2 * i128::from(sign)),
            _ => (0, bits.into()),
        }
    }
}

/// A k-d tree in a list. A range's middle element is its root, and splits it by one field.
struct Tree<'a> {
    nearness: &'a Nearness<'a>,
    elements: Vec<Element<'a>>,
    /// The field by which each element splits its range.
    splits: Vec<usize>,
}

/// The elements of a tree that a search may still find.
#[derive(Clone)]
struct Pool {
    has: Vec<bool>,
    /// How many are left in the range of each root.
    counts: Vec<usize>,
}

fn root(range: &Range<usize>) -> usize {
    range.start.midpoint(range.end)
}

impl<'a> Tree<'a> {
    /// The tree, and a pool of all its elements.
    fn new(nearness: &'a Nearness, mut elements: Vec<Element<'a>>) -> (Tree<'a>, Pool) {
        let (size, fields) = (elements.len(), nearness.fields.len());
        let (mut splits, mut counts) = (vec![0; size], vec![0; size]);
        let mut pending = vec![(0..size, 0)];
        while let Some((range, next_field)) = pending.pop() {
            if range.is_empty() {
                continue;
            }
            let (middle, part) = (root(&range), &mut elements[range.clone()]);
            // A field in which all are near each other would divide nothing.
            let varies =
                |&field: &usize| part.iter().any(|it| !nearness.in_field(field, it, part[0]));
            let mut in_turn = (0..fields).map(|step| (next_field + step) % fields);
            let field = in_turn.find(varies).unwrap_or(0);
            part.select_nth_unstable_by_key(middle - range.start, |it| nearness.key(field, it));
            (splits[middle], counts[middle]) = (field, range.len());
            pending.push((range.start..middle, field + 1));
            pending.push((middle + 1..range.end, field + 1));
        }
        let has = vec![true; size];
        (
            Tree {
                nearness,
                elements,
                splits,
            },
            Pool { has, counts },
        )
    }

    /// The position of the first element of the pool that is near `wanted`.
    fn find(&self, pool: &Pool, wanted: Element) -> Option<usize> {
        self.find_in(0..self.elements.len(), pool, wanted)
    }

    fn find_in(&self, range: Range<usize>, pool: &Pool, wanted: Element) -> Option<usize> {
        let middle = root(&range);
        if range.is_empty() || pool.counts[middle] == 0 {
            return None;
        }
        let (field, element) = (self.splits[middle], self.elements[middle]);
        let is_near = self.nearness.in_field(field, wanted, element);
        let is_below = self.nearness.key(field, wanted) < self.nearness.key(field, element);
        if (is_near || is_below)
            && let Some(found) = self.find_in(range.start..middle, pool, wanted)
        {
            return Some(found);
        }
        if pool.has[middle] && self.nearness.in_all(wanted, element) {
            return Some(middle);
        }
        if is_near || !is_below {
            return self.find_in(middle + 1..range.end, pool, wanted);
        }
        None
    }

    /// As [`Tree::find`], and the element leaves the pool.
    fn take(&self, pool: &mut Pool, wanted: Element) -> Option<usize> {
        let found = self.find(pool, wanted)?;
        pool.has[found] = false;
        let mut range = 0..self.elements.len();
        loop {
            let middle = root(&range);
            pool.counts[middle] -= 1;
            match found.cmp(&middle) {
                std::cmp::Ordering::Less => range.end = middle,
                std::cmp::Ordering::Greater => range.start = middle + 1,
                std::cmp::Ordering::Equal => return Some(found),
            }
        }
    }
}

/// Those of `elements` that are near none of `others`.
pub(super) fn far_from_all<'a>(
    nearness: &Nearness,
    elements: &[Element<'a>],
    others: Vec<Element>,
) -> Vec<Element<'a>> {
    let (tree, all) = Tree::new(nearness, others);
    let is_far = |element: &Element| tree.find(&all, element).is_none();
    elements.iter().copied().filter(is_far).collect()
}

/// The listed elements that are left over when as many as possible have a partner.
pub(super) fn unmatched<'a>(
    nearness: &Nearness,
    listed: &[Element<'a>],
    written: Vec<Element>,
) -> Vec<Element<'a>> {
    let (tree, all) = Tree::new(nearness, written);
    let mut pairing = Pairing {
        partners: vec![&[]; tree.elements.len()],
        free: all.clone(),
        tree,
    };
    let mut left = listed.to_vec();
    // In this order, single numbers never need to change partners.
    left.sort_by_key(|element| nearness.key(0, element));
    loop {
        let (before, mut unvisited) = (left.len(), all.clone());
        left.retain(|element| !pairing.add(element, &mut unvisited));
        if left.is_empty() || left.len() == before {
            return left;
        }
    }
}

struct Pairing<'a> {
    /// The written elements.
    tree: Tree<'a>,
    free: Pool,
    /// The listed element of each written one that is not free.
    partners: Vec<Element<'a>>,
}

impl<'a> Pairing<'a> {
    /// Finds `element` a partner, moving others along to make room. It tries to take only partners
    /// in `unvisited`.
    fn add(&mut self, element: Element<'a>, unvisited: &mut Pool) -> bool {
        // The written elements that would pass from their partners to the seeker before them.
        let mut chain: Vec<usize> = Vec::new();
        loop {
            let seeker = chain.last().map_or(element, |&last| self.partners[last]);
            if let Some(free) = self.tree.take(&mut self.free, seeker) {
                let mut moving = element;
                for written in chain.into_iter().chain([free]) {
                    std::mem::swap(&mut moving, &mut self.partners[written]);
                }
                return true;
            }
            match self.tree.take(unvisited, seeker) {
                Some(taken) => chain.push(taken),
                None if chain.pop().is_none() => return false,
                None => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The most pairs that there can be, by trying every way.
    fn most_pairs(nearness: &Nearness, listed: &[Element], written: &[Element]) -> usize {
        let Some((first, rest)) = listed.split_first() else {
            return 0;
        };
        let mut most = most_pairs(nearness, rest, written);
        for (index, partner) in written.iter().enumerate() {
            if nearness.in_all(first, partner) {
                let others = [&written[..index], &written[index + 1..]].concat();
                most = most.max(1 + most_pairs(nearness, rest, &others));
            }
        }
        most
    }

    #[test]
    fn the_matching_is_as_large_as_any() {
        let mut random = fastrand::Rng::with_seed(1);
        let poison = f32::from_bits(0xCDCD_CDCD);
        let numbers = [
            -1.0,
            -0.0,
            0.0,
            1.0,
            1.0,
            2.0,
            2.0,
            3.0,
            -1e9,
            f32::NAN,
            poison,
        ];
        let float = Scalar {
            number: Number::Float,
            bits: 32,
        };
        for round in 0..3000 {
            let tolerance = [Tolerance::Absolute(vec![1.0]), Tolerance::Exact];
            let nearness = Nearness {
                tolerance: &tolerance[usize::from(round % 5 == 0)],
                fields: vec![(float, 0); 1 + round % 2],
            };
            let mut number = |_| u64::from(random.choice(numbers).unwrap().to_bits());
            let all: Vec<_> = (0..14 * nearness.fields.len()).map(&mut number).collect();
            let all: Vec<_> = all.chunks(nearness.fields.len()).collect();
            let (listed, written) = all.split_at(6);
            let left = unmatched(&nearness, listed, written.to_vec());
            assert_eq!(6 - left.len(), most_pairs(&nearness, listed, written));
            let is_far = |it: &&Element| !listed.iter().any(|other| nearness.in_all(it, other));
            let far: Vec<_> = written.iter().filter(is_far).copied().collect();
            assert_eq!(far_from_all(&nearness, written, listed.to_vec()), far);
        }
    }
}
