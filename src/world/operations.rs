//! Long-running operations as data. Nothing runs in the background: the due ones end before each request.

use crate::arm::{ArmError, ResourceId};
use crate::json::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;
use uuid::Uuid;

/// How many finished operations can still be polled.
const KEPT_AFTER_ENDING: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    /// After this many more polls; at zero, before the next request.
    Polls(u32),
    /// When the world is this old.
    At(Duration),
    Manual,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Succeeded,
    Failed(ArmError),
    /// Aborted, or preempted by another operation.
    Canceled(ArmError),
}

impl Ending {
    /// The operation's `status`, and the `provisioningState` that it leaves.
    pub fn state(&self) -> &'static str {
        match self {
            Self::Succeeded => "Succeeded",
            Self::Failed(_) => "Failed",
            Self::Canceled(_) => "Canceled",
        }
    }

    pub fn error(&self) -> Option<&ArmError> {
        match self {
            Self::Succeeded => None,
            Self::Failed(error) | Self::Canceled(error) => Some(error),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub id: Uuid,
    /// `Create`, `Update`, `Delete`, or an action such as `Stop`.
    pub kind: String,
    pub target: ResourceId,
    /// The region in its polling URL.
    pub location: String,
    /// What the type's `finish` needs to know.
    pub data: Value,
    /// The world's age at the start.
    pub started: Duration,
    pub due: Due,
    /// How it will end when it is due.
    pub fate: Ending,
    /// When it did end, as `fate` says.
    pub ended: Option<Duration>,
}

impl Operation {
    pub fn status(&self) -> &'static str {
        if self.ended.is_some() { self.fate.state() } else { "InProgress" }
    }

    fn deadline(&self) -> Option<Duration> {
        match self.due {
            Due::Polls(0) => Some(Duration::ZERO),
            Due::At(age) => Some(age),
            Due::Polls(_) | Due::Manual => None,
        }
    }
}

/// Operations are numbered in the order in which they started.
#[derive(Default)]
pub struct Operations {
    /// How many have ever started.
    pub started: u64,
    by_number: BTreeMap<u64, Operation>,
    numbers: HashMap<Uuid, u64>,
    deadlines: BTreeSet<(Duration, u64)>,
    running: BTreeSet<(Arc<str>, u64)>,
    finished: VecDeque<u64>,
}

impl Operations {
    pub fn start(&mut self, operation: Operation) {
        self.started = self.started.wrapping_add(1);
        let number = self.started;
        self.numbers.insert(operation.id, number);
        self.deadlines.extend(operation.deadline().map(|deadline| (deadline, number)));
        self.running.insert((operation.target.key().clone(), number));
        self.by_number.insert(number, operation);
    }

    pub fn get(&self, id: Uuid) -> Option<&Operation> {
        self.by_number.get(self.numbers.get(&id)?)
    }

    /// Running and lately finished, oldest first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Operation> {
        self.by_number.values()
    }

    /// The latest operation that runs on exactly this resource.
    pub fn running_on(&self, id: &ResourceId) -> Option<&Operation> {
        let (_, number) = self.running.range((id.key().clone(), 0)..=(id.key().clone(), u64::MAX)).next_back()?;
        self.by_number.get(number)
    }

    /// The operations that run on this resource or on one under it.
    pub fn running_within<'a>(&'a self, id: &'a ResourceId) -> impl Iterator<Item = &'a Operation> {
        let candidates =
            self.running.range((id.key().clone(), 0)..).take_while(|(key, _)| key.starts_with(&**id.key()));
        candidates.filter_map(|(_, number)| self.by_number.get(number)).filter(|found| id.contains(&found.target))
    }

    pub fn next_due(&self, age: Duration) -> Option<&Operation> {
        let (_, number) = self.deadlines.first().filter(|(deadline, _)| *deadline <= age)?;
        self.by_number.get(number)
    }

    /// Decides how a running operation will end once it is due.
    pub fn set_fate(&mut self, id: Uuid, fate: Ending) {
        let operation = self.numbers.get(&id).and_then(|number| self.by_number.get_mut(number));
        if let Some(operation) = operation.filter(|operation| operation.ended.is_none()) {
            operation.fate = fate;
        }
    }

    pub fn count_poll(&mut self, id: Uuid) {
        let Some(&number) = self.numbers.get(&id) else { return };
        let Some(operation) = self.by_number.get_mut(&number).filter(|found| found.ended.is_none()) else { return };
        if let Due::Polls(left) = &mut operation.due {
            *left = left.saturating_sub(1);
            self.deadlines.extend(operation.deadline().map(|deadline| (deadline, number)));
        }
    }

    /// Records the end of an operation that was running, and returns it.
    pub fn end(&mut self, id: Uuid, ending: Ending, age: Duration) -> Option<Operation> {
        let number = *self.numbers.get(&id)?;
        let operation = self.by_number.get_mut(&number).filter(|operation| operation.ended.is_none())?;
        if let Some(deadline) = operation.deadline() {
            self.deadlines.remove(&(deadline, number));
        }
        self.running.remove(&(operation.target.key().clone(), number));
        operation.fate = ending;
        operation.ended = Some(if let Due::At(due) = operation.due { due.min(age) } else { age });
        let ended = operation.clone();
        self.finished.push_back(number);
        if self.finished.len() > KEPT_AFTER_ENDING
            && let Some(oldest) = self.finished.pop_front().and_then(|number| self.by_number.remove(&number))
        {
            self.numbers.remove(&oldest.id);
        }
        Some(ended)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn operation(number: usize, due: Due) -> Operation {
        Operation {
            id: Uuid::from_u128(number as u128),
            kind: "Update".into(),
            target: ResourceId::root().child("subscriptions", &number.to_string()),
            location: String::new(),
            data: Value::Null,
            started: Duration::ZERO,
            due,
            fate: Ending::Succeeded,
            ended: None,
        }
    }

    fn dues() -> impl Strategy<Value = Due> {
        prop_oneof![
            (0..6u32).prop_map(Due::Polls),
            (0..6u64).prop_map(|s| Due::At(Duration::from_secs(s))),
            Just(Due::Manual)
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn exactly_the_due_operations_end(dues in prop::collection::vec(dues(), 1..20), polls in 0..6u32, age in 0..6u64) {
            let (mut queue, age) = (Operations::default(), Duration::from_secs(age));
            for (number, due) in dues.iter().enumerate() {
                queue.start(operation(number, *due));
                (0..polls).for_each(|_| queue.count_poll(Uuid::from_u128(number as u128)));
            }
            while let Some(id) = queue.next_due(age).map(|due| due.id) {
                prop_assert!(queue.end(id, Ending::Succeeded, age).is_some());
                prop_assert!(queue.end(id, Ending::Succeeded, age).is_none());
            }
            for (found, due) in queue.all().zip(dues) {
                let expected = matches!(due, Due::Polls(n) if n <= polls) || matches!(due, Due::At(at) if at <= age);
                prop_assert_eq!(found.ended.is_some(), expected);
                prop_assert_eq!(queue.running_on(&found.target).is_none(), expected);
            }
        }
    }

    #[test]
    fn finished_operations_are_bounded() {
        let mut queue = Operations::default();
        for number in 0..KEPT_AFTER_ENDING + 50 {
            queue.start(operation(number, Due::Manual));
            queue.end(Uuid::from_u128(number as u128), Ending::Succeeded, Duration::ZERO);
        }
        assert_eq!((queue.all().count(), queue.numbers.len()), (KEPT_AFTER_ENDING, KEPT_AFTER_ENDING));
    }
}
