//! A progress bar that shows only in a terminal, and only once work turns out to be long.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const QUIET_TIME: Duration = Duration::from_millis(300);
const REDRAW_TIME: Duration = Duration::from_millis(100);

/// Dropping it clears the bar.
pub(super) struct Progress {
    pub bar: ProgressBar,
    drawer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// A bar for so many steps. One step has no progress to show, and gets a spinner.
    pub fn new(doing: &'static str, steps: u64) -> Self {
        let template = match steps {
            ..=1 => "{spinner} {prefix} {elapsed} {wide_msg}",
            _ => "{spinner} {prefix} [{bar:30}] {percent}% {elapsed} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_prefix(doing);
        let drawer = std::io::stderr().is_terminal().then(|| {
            let (stop, stopped) = mpsc::channel();
            let bar = bar.clone();
            let draw = move || {
                let waits = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                if waits(QUIET_TIME) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while waits(REDRAW_TIME) {
                        bar.tick();
                    }
                }
            };
            (stop, std::thread::spawn(draw))
        });
        Self { bar, drawer }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, drawer)) = self.drawer.take() {
            drop(stop);
            drawer.join().ok();
        }
        self.bar.finish_and_clear();
    }
}

/// Does the same work for each item, on all cores, and keeps their order.
pub(super) fn each<T: Sync, R: Send>(
    doing: &'static str,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    use rayon::prelude::*;

    let progress = Progress::new(doing, items.len() as u64);
    let step = |item| (work(item), progress.bar.inc(1)).0;
    match items {
        // Starting the other threads would take longer than many a single recording.
        [only] => vec![step(only)],
        _ => items.par_iter().with_max_len(1).map(step).collect(),
    }
}
