//! A binary search that first tries where the last one like it ended.
//!
//! Objects of one size mostly have the same keys, so the hint is nearly always right. It is checked, and never trusted.

use std::cell::Cell;

const SLOT_BITS: u32 = 13;

thread_local! {
    static HINTS: [Cell<u8>; 1 << SLOT_BITS] = const { [const { Cell::new(0) }; 1 << SLOT_BITS] };
}

/// The position of the first item whose `key` is at least `wanted`. `items` are in the order of their keys.
#[inline(always)]
pub fn first_from<T>(items: &[T], key: impl Fn(&T) -> u64, wanted: u64) -> usize {
    let is_earlier = |item: &T| key(item) < wanted;
    // The multiplier is the golden ratio's, which spreads every bit into the highest ones.
    let mixed = (wanted ^ wanted >> 32 ^ items.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let slot = (mixed >> (u64::BITS - SLOT_BITS)) as usize;
    let hint = usize::from(HINTS.with(|hints| hints[slot].get()));
    match items.split_at_checked(hint) {
        Some((before, from)) if before.last().is_none_or(is_earlier) && !from.first().is_some_and(is_earlier) => hint,
        _ => search(items, is_earlier, slot),
    }
}

#[cold]
#[inline(never)]
fn search<T>(items: &[T], is_earlier: impl Fn(&T) -> bool, slot: usize) -> usize {
    let position = items.partition_point(is_earlier);
    HINTS.with(|hints| hints[slot].set(u8::try_from(position).unwrap_or_default()));
    position
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_hint_from_another_list_changes_no_result(
            lists in (0..300_usize).prop_flat_map(|size| prop::collection::vec(prop::collection::vec(0..40_u64, size), 3)),
        ) {
            for mut list in lists {
                list.sort_unstable();
                for wanted in (0..=40).chain(0..=40) {
                    prop_assert_eq!(super::first_from(&list, |key| *key, wanted), list.partition_point(|key| *key < wanted));
                }
            }
        }
    }
}
