//! A fact about each place in a memory, which costs nothing where it is the usual one.

use std::ops::Range;

const PAGE: usize = 256;

pub(in super::super) struct Shadow<T> {
    usual: T,
    pages: Vec<Option<Box<[T; PAGE]>>>,
}

impl<T: Copy + PartialEq> Shadow<T> {
    pub fn new(usual: T) -> Shadow<T> {
        Shadow {
            usual,
            pages: Vec::new(),
        }
    }

    pub fn is_untouched(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn get(&self, place: usize) -> T {
        match self.pages.get(place / PAGE) {
            Some(Some(page)) => page[place % PAGE],
            _ => self.usual,
        }
    }

    pub fn get_mut(&mut self, place: usize) -> &mut T {
        if self.pages.len() <= place / PAGE {
            self.pages.resize_with(place / PAGE + 1, || None);
        }
        let page = self.pages[place / PAGE].get_or_insert_with(|| Box::new([self.usual; PAGE]));
        &mut page[place % PAGE]
    }

    pub fn fill(&mut self, places: Range<usize>, fact: T) {
        if self.is_untouched() && fact == self.usual {
            return;
        }
        for place in places {
            if self.get(place) != fact {
                *self.get_mut(place) = fact;
            }
        }
    }

    /// The places whose fact is not the usual one, in order.
    pub fn changed(&self) -> impl Iterator<Item = (usize, T)> {
        let pages = self.pages.iter().enumerate();
        let pages = pages.filter_map(|(number, page)| Some((number * PAGE, page.as_ref()?)));
        let facts = pages.flat_map(|(start, page)| (start..).zip(page.iter().copied()));
        facts.filter(|(_, fact)| *fact != self.usual)
    }
}
