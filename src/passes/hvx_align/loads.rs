//! Rewrites runs and streams of loads. All blocks come from a [`Reader`], which keeps to the run's blocks and bytes.
//!
//! In a stream, an iteration's first windows are the last ones of the iteration before. They are carried, with the
//! block that the first *fresh* window starts in, so that only the fresh windows' upper blocks are loaded. Here are two
//! iterations that load `abcd` and `defg`, and then `efgh` and `hijk`:
//!
//! ```text
//! blocks             [.  .  .  a][b  c  d  e][f  g  h  i][j  k  .  .]
//! loaded              before      before      in first    in second
//! first iteration          [.  a  b  c][d  e  f  g]                     one window carried, and one fresh
//! second iteration                     [d  e  f  g][h  i  j  k]
//! ```
//!
//! So the blocks are those that each iteration would load as a run, less those that it has already. Only the masks
//! differ. An iteration reads its last block to the end (`h` and `i`), since the next one needs those bytes; the
//! source reads them in that next iteration, as the stride is at least a block. The last has no next, and keeps its
//! mask.

use super::emitter::Emitter;
use super::frame::Frame;
use super::machine::Hvx;
use super::reader::Reader;
use super::runs::{Run, Stream};
use super::windows;
use crate::ir::{Editor, Phi, Value};

pub fn rewrite_run<'ir>(run: &Run<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let first = run.first().inst;
    let mut reader = start_reading(run, first.address(), None, &mut Emitter::before(*first, hvx, editor));
    let vectors = read_members(run, &mut reader, hvx, editor);
    replace_members(run, vectors, editor);
}

/// In a peeled loop, each member is replaced with the vector that lies `lag` bytes before it.
pub fn rewrite_stream<'ir>(
    stream: &Stream<'_, 'ir>,
    frame: &Frame<'_, 'ir>,
    lag: Option<Value<'ir>>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    debug_assert!(stream.stride % hvx.width == 0 && stream.stride <= stream.run.length());
    let run = &stream.run;
    let pointer = frame.first_value(run.first().inst.address(), editor);
    let mut reader = start_reading(run, pointer, lag, &mut Emitter::before(frame.entry, hvx, editor));
    let fresh_windows = (stream.stride / hvx.width) as usize;
    let first_fresh = reader.windows.len() - fresh_windows;

    let carried = Carried::start(&mut reader, first_fresh, frame, hvx, editor);
    reader.anchor = frame.advancing(reader.anchor, hvx.word(stream.stride), editor);
    // Only the first iteration can reach before the stream, and only the last one past it.
    for window in &mut reader.windows[first_fresh..] {
        if let Some(lane) = &mut window.bounds.first {
            *lane = frame.first_then(*lane, hvx.word(0), editor);
        }
        if let Some(lane) = &mut window.bounds.last {
            *lane = editor.build_before(*run.first().inst).select(frame.is_last, *lane, hvx.last_lane());
        }
    }

    let vectors = read_members(run, &mut reader, hvx, editor);
    carried.pass_on(&mut reader, frame, hvx, editor);
    replace_members(run, vectors, editor);
}

/// `pointer` is the address of the run's first member.
fn start_reading<'ir>(
    run: &Run<'_, 'ir>,
    pointer: Value<'ir>,
    lag: Option<Value<'ir>>,
    emit: &mut Emitter<'_, 'ir>,
) -> Reader<'ir> {
    let origin = emit.offset(pointer, -run.first().offset());
    // A lag is known only at run time, so it takes the windows off the blocks.
    if run.remainder().is_some() && lag.is_none() {
        Reader::aligned(run, origin, emit)
    } else {
        Reader::shifted(run, origin, lag, emit)
    }
}

/// Computes each member's value just before it. They go in program order, so what one has loaded the next may use.
fn read_members<'ir>(
    run: &Run<'_, 'ir>,
    reader: &mut Reader<'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) -> Vec<Value<'ir>> {
    let layout = reader.layout();
    let mut vectors = Vec::with_capacity(run.members.len());
    for member in &run.members {
        let mut emit = Emitter::before(*member.inst, hvx, editor);
        vectors.push(windows::cut_member(member, &layout, &mut emit, |index, emit| reader.window(index, emit)));
    }
    vectors
}

/// This comes last, since each new load takes its alias tags from the first member.
pub fn replace_members<'ir>(run: &Run<'_, 'ir>, vectors: Vec<Value<'ir>>, editor: &mut Editor<'ir>) {
    for (member, vector) in run.members.iter().zip(vectors) {
        member.replace_load(vector, editor);
    }
}

/// What an iteration takes over from the one before.
struct Carried<'ir> {
    /// The windows before the fresh ones.
    windows: Vec<Phi<'ir>>,
    /// The lower block of the first fresh window, unless the windows are the blocks.
    block: Option<Phi<'ir>>,
}

impl<'ir> Carried<'ir> {
    /// Reads the first iteration's share before the loop, and has the reader take it from phis from now on.
    fn start(
        reader: &mut Reader<'ir>,
        first_fresh: usize,
        frame: &Frame<'_, 'ir>,
        hvx: Hvx<'ir>,
        editor: &mut Editor<'ir>,
    ) -> Self {
        let mut emit = Emitter::before(frame.entry, hvx, editor);
        let mut initial_windows = Vec::new();
        for index in 0..first_fresh {
            initial_windows.push(reader.window(index, &mut emit));
        }
        let initial_block = reader.lower_block(first_fresh, &mut emit);
        drop(emit);

        let mut carried = Self { windows: Vec::new(), block: None };
        for (window, initial) in reader.windows.iter_mut().zip(initial_windows) {
            let phi = frame.start(initial, editor);
            window.value = Some(**phi);
            carried.windows.push(phi);
        }
        if let Some(initial) = initial_block {
            let phi = frame.start(initial, editor);
            reader.set_lower_block(first_fresh, **phi);
            carried.block = Some(phi);
        }
        carried
    }

    /// Hands this iteration's last windows, and its last block, to the next.
    fn pass_on(self, reader: &mut Reader<'ir>, frame: &Frame<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        let end_of_body = frame.bottom();
        let count = reader.windows.len();
        let last_windows = count - self.windows.len()..count;
        for (phi, index) in self.windows.into_iter().zip(last_windows) {
            let window = reader.window(index, &mut Emitter::before(end_of_body, hvx, editor));
            frame.carry(phi, window, editor);
        }
        if let Some(phi) = self.block {
            let block = reader.upper_block(count - 1, &mut Emitter::before(end_of_body, hvx, editor));
            frame.carry(phi, block, editor);
        }
    }
}
