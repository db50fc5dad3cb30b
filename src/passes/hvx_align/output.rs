//! Where each iteration of a stream stores its blocks.

use super::emitter::Emitter;
use super::frame::Frame;
use super::machine::Hvx;
use super::runs::Stream;
use crate::ir::{Access, Editor, Phi, Value};

pub struct Output<'ir> {
    pub original: Access<'ir>,
    /// Points at the lowest block that the iteration stores.
    pub lowest_block: Value<'ir>,
    /// The block that the stream begins in has a mask in the first iteration. After that, the mask has all lanes.
    beginning: Beginning<'ir>,
}

struct Beginning<'ir> {
    /// From the lowest block.
    distance: i64,
    mask: Value<'ir>,
}

impl<'ir> Output<'ir> {
    /// An iteration stores the blocks that hold its windows' first bytes.
    pub fn rising(
        stream: &Stream<'_, 'ir>,
        first_byte: Value<'ir>,
        frame: &Frame<'_, 'ir>,
        hvx: Hvx<'ir>,
        editor: &mut Editor<'ir>,
    ) -> Self {
        let emit = Emitter::before(frame.entry, hvx, editor);
        let lowest_block = emit.block_of(first_byte);
        let beginning = Beginning { distance: 0, mask: emit.lanes_from(emit.address(first_byte)) };
        drop(emit);
        Self { original: stream.run.first().inst, lowest_block, beginning }.moving(stream.stride, frame, hvx, editor)
    }

    /// An iteration stores the blocks that hold its windows' last bytes.
    pub fn falling(
        stream: &Stream<'_, 'ir>,
        first_byte: Value<'ir>,
        frame: &Frame<'_, 'ir>,
        hvx: Hvx<'ir>,
        editor: &mut Editor<'ir>,
    ) -> Self {
        let emit = Emitter::before(frame.entry, hvx, editor);
        let window_end = emit.offset(first_byte, hvx.width - 1);
        let lowest_block = emit.block_of(window_end);
        let beginning = Beginning { distance: stream.stride - hvx.width, mask: emit.lanes_through(window_end) };
        drop(emit);
        Self { original: stream.run.first().inst, lowest_block, beginning }.moving(-stream.stride, frame, hvx, editor)
    }

    /// Makes the first iteration's output that of every iteration.
    fn moving(mut self, step: i64, frame: &Frame<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) -> Self {
        debug_assert_eq!(step % hvx.width, 0);
        self.lowest_block = frame.advancing(self.lowest_block, hvx.word(step), editor);
        let mask = frame.start(self.beginning.mask, editor);
        // LLVM's software pipeliner miscompiles a phi whose later value is invariant, so that is computed in the loop.
        let all_lanes = Emitter::before(frame.bottom(), hvx, editor).mask_or_its_opposite(**mask);
        frame.carry(mask, all_lanes, editor);
        self.beginning.mask = **mask;
        self
    }

    /// Stores the block that lies `distance` bytes after the iteration's lowest.
    pub fn store(&self, block: Value<'ir>, distance: i64, emit: &mut Emitter<'_, 'ir>) {
        let mask = (distance == self.beginning.distance).then_some(self.beginning.mask);
        emit.store_block(block, emit.offset(self.lowest_block, distance), mask, self.original);
    }
}

/// The window from the iteration before. At first any register will do, since the mask leaves out its lanes.
pub fn start_carrying<'ir>(frame: &Frame<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) -> Phi<'ir> {
    let arbitrary = editor.build_before(frame.entry).freeze(hvx.register_type().poison());
    frame.start(arbitrary, editor)
}
