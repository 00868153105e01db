import tensorflow as tf


def total(rows):
    result = 0
    for row in rows:
        result += tf.reduce_sum(row)
    return result


dataset = tf.data.Dataset.from_tensor_slices(tf.ragged.constant([[[1, 2], [3]], [[4]]]))
totals = [int(x) for x in dataset.map(total)]
assert totals == [6, 4], f"the totals are {totals}"
