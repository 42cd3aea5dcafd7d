using Godot;
using RideAndWield;

public partial class Player : CharacterBody3D
{
    private RiderComponent _rider = null!;

    public override void _Ready()
    {
        _rider = RiderComponent.From(GetNode("RiderComponent"));
        _rider.Dismounted += OnDismounted;
    }

    public void Interact()
    {
        MountResult? result = _rider.IsMounted()
            ? _rider.RequestDismount()
            : _rider.RequestMount(_rider.FindNearestMountable());
        if (result?.Reason == MountResult.ReasonEnum.TooFast)
            GD.Print("Stop first.");
    }

    private void OnDismounted(MountSeat3D? seat, RiderComponent.CauseEnum cause)
    {
        if (cause == RiderComponent.CauseEnum.Ejected)
            GD.Print("Thrown out of ", seat);
    }
}
