import tensorflow as tf

tf.tpu.experimental.initialize_tpu_system(
    tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
)
tf.keras.layers.Conv2D(4, 3, groups=2)(tf.ones((1, 4, 4, 4))).numpy()
