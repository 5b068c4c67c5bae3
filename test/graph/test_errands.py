from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from std_msgs.msg import String

from courtside_ros.errands import Errands


def test_errands_empty_a_queue_in_order_and_touch_no_other(probe):
    heard, other, group = [], [], MutuallyExclusiveCallbackGroup()
    mine = probe.create_subscription(String, "/queue", heard.append, 100, callback_group=group)
    probe.create_subscription(String, "/queue", other.append, 100)
    speaker = probe.create_publisher(String, "/queue", 100)
    probe.wait_for(lambda: speaker.get_subscription_count() == 2, "both readers")
    for number in range(50):
        speaker.publish(String(data=str(number)))
    assert speaker.wait_for_all_acked()
    errands = Errands(probe.context, subscriptions=lambda: [mine])
    while not errands.run():
        pass
    assert ([int(word.data) for word in heard], other) == (list(range(50)), [])
