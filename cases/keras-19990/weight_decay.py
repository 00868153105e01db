import tensorflow as tf

weight = tf.keras.Variable(1.0)
optimizer = tf.keras.optimizers.SGD(0.5, weight_decay=1.0, gradient_accumulation_steps=2)
for _ in range(2):
    optimizer.apply_gradients([(tf.constant(0.0), weight)])
value = float(weight.numpy())
assert value == 0.5, f"one accumulated update gives {value}, not 1 - 0.5 * 1"
