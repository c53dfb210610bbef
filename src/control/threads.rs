//! Running one task on several threads.
//!
//! The workers wait for each other's results, which a work-stealing pool does not allow, so they
//! are plain scoped threads.

use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

/// Threads at work on one task. The task ends when the calling thread's share does.
#[derive(Default)]
pub(crate) struct Workers {
    dismissed: AtomicBool,
}

impl Workers {
    /// Whether to stop now: the task is done, or someone failed.
    #[inline]
    pub(crate) fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }

    pub(crate) fn dismiss(&self) {
        self.dismissed.store(true, Relaxed);
    }

    /// Runs `lead` here and `help` on `helpers` new threads. Any failure is the result.
    pub(crate) fn run<E: Send>(
        &self,
        helpers: usize,
        lead: impl FnOnce() -> Result<(), E>,
        help: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        /// Dismisses the workers even if a game's code panics, so that no thread waits for ever.
        struct DismissOnDrop<'a>(&'a Workers);

        impl Drop for DismissOnDrop<'_> {
            fn drop(&mut self) {
                self.0.dismiss();
            }
        }

        let helper = || {
            let guard = DismissOnDrop(self);
            help()?;
            std::mem::forget(guard);
            Ok(())
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, helper).ok();
            let helpers: Vec<_> = (0..helpers).map_while(spawn).collect();
            let guard = DismissOnDrop(self);
            let led = lead();
            drop(guard);
            let joined = helpers.into_iter().map(|h| h.join().unwrap_or_else(|p| resume_unwind(p)));
            joined.fold(led, Result::and)
        })
    }
}
