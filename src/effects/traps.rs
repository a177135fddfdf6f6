//! Handlers that `trap` sets. One may run at any later time, so it is followed last, and is sure only of
//! what has not been set since.

use std::mem;
use std::rc::Rc;

use super::scope::{ARGUMENTS, Scope};
use super::streams::Descriptors;
use super::walk::Walker;
use super::whereabouts::Whereabouts;
use crate::call::{Hole, Text};

pub struct Trap {
    handler: Text,
    scope: Scope,
    watched_from: usize,
    descriptors: Descriptors,
    whereabouts: Rc<Whereabouts>,
}

impl Walker<'_> {
    pub fn set_trap(&mut self, handler: Text) {
        if self.spend(self.scope.size()) {
            let (scope, watched_from) = self.scope.watch();
            let (descriptors, whereabouts) = (self.descriptors, self.course.now.clone());
            self.traps.push(Trap { handler, scope, watched_from, descriptors, whereabouts });
        }
    }

    pub fn run_traps(&mut self) {
        for Trap { handler, mut scope, watched_from, descriptors, whereabouts } in mem::take(&mut self.traps)
        {
            let later = self.scope.set_since(watched_from).to_vec();
            if !self.spend(1 + later.len() * (1 + (scope.size() + later.len()) / 64)) {
                return;
            }
            for name in &later {
                let value = scope.get(name).or_else(|| self.scope.get(name)).unwrap_or_default();
                scope.set(name, value.unsure());
            }
            scope.set(ARGUMENTS, Text::from(Hole::Words));
            let outer = mem::replace(&mut self.scope, scope);
            self.descriptors = descriptors;
            self.course.now = whereabouts;
            if later.iter().any(|name| name == super::scope::FOLDER) {
                self.move_to(&Text::from(".").unsure());
            }
            self.text(&handler);
            self.deeper(Self::run_traps);
            self.scope = outer;
        }
    }
}
