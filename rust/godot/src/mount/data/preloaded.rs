//! What a node keeps alive so that its clips stay loaded and prepared.

use std::any::Any;
use std::rc::Rc;

#[derive(Default)]
pub struct Preloaded(Box<[Rc<dyn Any>]>);

impl Preloaded {
    pub fn keep(&mut self, shared: impl IntoIterator<Item = Rc<dyn Any>>) {
        let kept = std::mem::take(&mut self.0).into_iter();
        self.0 = kept.chain(shared).collect();
    }
}
