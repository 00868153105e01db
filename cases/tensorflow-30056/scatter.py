import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    centers = tf.Variable([3.0, 3.0])
    tf.compat.v1.scatter_sub(centers, [0], [1.0])

assert centers.numpy().tolist() == [2.0, 3.0], f"the centers are {centers.numpy()}"
