import tensorflow as tf

if hasattr(tf.debugging, "disable_traceback_filtering"):
    tf.debugging.disable_traceback_filtering()

strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    layers = [tf.keras.layers.BatchNormalization(), tf.keras.layers.Dense(1)]
    model = tf.keras.Sequential([tf.keras.Input((2, 2, 1)), *layers])
    optimizer = tf.keras.optimizers.SGD()


def step(images):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(model(images, training=True))
    weights = model.trainable_variables
    optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))


train = tf.function(lambda images: strategy.run(step, args=(images,)), autograph=False)
# The last batch holds one image, so the second replica gets none.
batches = tf.data.Dataset.from_tensor_slices(tf.ones((5, 2, 2, 1))).batch(4)
for batch in strategy.experimental_distribute_dataset(batches):
    train(batch)
