import tensorflow as tf

# Later optimizers make their slots only at the first step, with or without a strategy.
adam = getattr(tf.keras.optimizers, "legacy", tf.keras.optimizers).Adam


def build():
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile(adam(), "mse")
    return model


trained = build()
trained.train_on_batch(tf.ones((2, 1)), tf.ones((2, 1)) * 9.0)
trained.save_weights("weights")
restored = build()
restored.load_weights("weights")

slots = restored.optimizer.get_slot_names()
assert sorted(slots) == ["m", "v"], f"the restored optimizer has the slots {slots}"
