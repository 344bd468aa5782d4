//! The bytes of an answer, which may be written after the tenant's lock is released.

use bytes::Bytes;
use std::fmt;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

type Writer = Box<dyn FnOnce() -> Bytes + Send>;

/// Cheap to copy. The first reader of any copy has it written.
#[derive(Clone)]
pub enum Body {
    Written(Bytes),
    Deferred { bytes: Arc<LazyLock<Bytes, Writer>>, expected_size: usize },
}

impl Body {
    pub fn deferred(expected_size: usize, write: impl FnOnce() -> Bytes + Send + 'static) -> Self {
        Self::Deferred { bytes: Arc::new(LazyLock::new(Box::new(write))), expected_size }
    }

    /// About how much memory it holds. Asking does not have it written.
    pub fn memory(&self) -> usize {
        match self {
            Self::Written(bytes) => bytes.len(),
            Self::Deferred { bytes, expected_size } => LazyLock::get(bytes).map_or(*expected_size, Bytes::len),
        }
    }

    /// Has it written. A bug in that makes it false, and makes every other read panic.
    pub fn is_readable(&self) -> bool {
        catch_unwind(AssertUnwindSafe(|| self.len())).is_ok()
    }

    pub fn bytes(&self) -> Bytes {
        Bytes::clone(self)
    }
}

impl Deref for Body {
    type Target = Bytes;

    fn deref(&self) -> &Bytes {
        match self {
            Self::Written(bytes) => bytes,
            Self::Deferred { bytes, .. } => bytes,
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::Written(Bytes::new())
    }
}

impl fmt::Debug for Body {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Bytes::fmt(self, formatter)
    }
}
