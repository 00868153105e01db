import tensorflow as tf
import tensorflow_recommenders as tfrs

candidates = tf.data.Dataset.from_tensor_slices(tf.ones([4, 2])).batch(2)
tfrs.metrics.FactorizedTopK(candidates=candidates)
