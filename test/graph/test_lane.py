from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from std_msgs.msg import String

from courtside_ros.lane import Lane


def test_a_lane_empties_its_queue_in_order_and_touches_no_other(probe):
    heard, other, group = [], [], MutuallyExclusiveCallbackGroup()
    mine = probe.create_subscription(String, "/queue", heard.append, 100, callback_group=group)
    probe.create_subscription(String, "/queue", other.append, 100)
    speaker = probe.create_publisher(String, "/queue", 100)
    probe.wait_for(lambda: speaker.get_subscription_count() == 2, "both readers")
    for number in range(50):
        speaker.publish(String(data=str(number)))
    assert speaker.wait_for_all_acked()
    lane = Lane(probe.context, [mine])
    while not lane.drain():
        pass
    assert ([int(word.data) for word in heard], other) == (list(range(50)), [])
