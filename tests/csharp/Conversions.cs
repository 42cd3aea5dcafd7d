using Godot;
using RideAndWield;

// One use of each conversion that the manual promises.
internal static class Conversions
{
    internal static Vector3 Use(Node3D car, Node3D player, double delta)
    {
        var door = new MountEntryPoint3D();
        var seat = new MountSeat3D { Posture = MountSeat3D.PostureEnum.Straddle, EntryPoints = [door] };
        car.AddChild(seat);

        RiderComponent rider = MountUtils.GetRiderComponent(player)!;
        rider.RequestMount(car);
        rider.RequestShuffle(seat);
        rider.RequestDismount(force: true);
        rider.SetDriverInput("throttle", delta);
        rider.AddTag(MountTags.PhaseSeated());
        rider.PhaseChanged += (phase, previous) => seat.Priority = phase == previous ? 0 : 1;
        rider.Model = null;

        float throttle = MountableComponent.From(car).GetDriverInput("throttle");
        return rider.GetOccupiedSeat() == seat ? seat.Instance.Position * throttle : Vector3.Zero;
    }
}
