import tensorflow as tf

weight = tf.Variable(2.0)


class Table(tf.lookup.StaticHashTable):
    # Like the initializer of the reported model, this one captures a variable.
    def _initialize(self):
        weight.read_value()
        return super()._initialize()


module = tf.Module()
module.weight = weight
module.table = Table(tf.lookup.KeyValueTensorInitializer(["a"], [1]), default_value=0)
tf.saved_model.save(module, "model")

with tf.distribute.MirroredStrategy().scope():
    tf.saved_model.load("model")
