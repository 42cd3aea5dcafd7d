#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Godot;

namespace RideAndWield;

/// <summary>
/// Typed access to one of the addon's objects. C# cannot extend a GDExtension's classes, so a
/// wrapper holds the object and has no state of its own. Wrappers of the same object are equal.
/// </summary>
/// <typeparam name="T">The engine class that the addon's class extends.</typeparam>
public abstract class Wrapper<T> where T : GodotObject
{
    private protected Wrapper(T instance) => Instance = instance;

    /// <summary>The object itself, for the members that it has from the engine.</summary>
    public T Instance { get; }

    /// <summary>False once the object has been freed.</summary>
    public bool IsValid => GodotObject.IsInstanceValid(Instance);

    /// <summary>Lets a wrapper stand for its object.</summary>
    public static implicit operator T(Wrapper<T> wrapper) => wrapper.Instance;

    /// <summary>Lets a wrapper stand for its object.</summary>
    public static implicit operator Variant(Wrapper<T>? wrapper) => Interop.ToVariant(wrapper?.Instance);

    /// <summary>Whether both wrap the same object.</summary>
    public static bool operator ==(Wrapper<T>? left, Wrapper<T>? right) =>
        ReferenceEquals(left?.Instance, right?.Instance);

    /// <summary>Whether they wrap different objects.</summary>
    public static bool operator !=(Wrapper<T>? left, Wrapper<T>? right) => !(left == right);

    /// <inheritdoc/>
    public override bool Equals(object? other) => this == other as Wrapper<T>;

    /// <inheritdoc/>
    public override int GetHashCode() => RuntimeHelpers.GetHashCode(Instance);

    /// <inheritdoc/>
    public override string ToString() => IsValid ? Instance.ToString() : "<freed>";
}

/// <summary>What the generated wrappers share.</summary>
internal static class Interop
{
    private sealed record Subscription(StringName Signal, Delegate Handler, Callable Relay);

    // These are kept by object, since a handler may be removed through another wrapper.
    private static readonly ConditionalWeakTable<GodotObject, List<Subscription>> Subscriptions = new();

    internal static T Create<T>(string className) where T : GodotObject =>
        ClassDB.Instantiate(className).AsGodotObject() as T
        ?? throw new InvalidOperationException(
            $"Cannot create a {className}. Check that addons/ride_and_wield has a library for this platform.");

    internal static T Cast<T>(GodotObject instance, string className) where T : GodotObject =>
        instance.IsClass(className)
            ? (T)instance
            : throw new InvalidCastException($"{instance} is a {instance.GetClass()}, not a {className}.");

    internal static Variant ToVariant(GodotObject? instance) =>
        instance is null ? default(Variant) : Variant.CreateFrom(instance);

    internal static TItem[] ToArray<TItem>(Variant array, Func<Variant, TItem> read)
    {
        Godot.Collections.Array source = array.AsGodotArray();
        var items = new TItem[source.Count];
        for (int index = 0; index < items.Length; index++)
            items[index] = read(source[index]);
        return items;
    }

    // A copy of `model` has its element type, which the addon's setters may insist on.
    internal static Variant FromArray<TItem>(Variant model, TItem[] items, Func<TItem, Variant> write)
    {
        Godot.Collections.Array array = model.AsGodotArray().Duplicate();
        array.Clear();
        foreach (TItem item in items)
            array.Add(write(item));
        return array;
    }

    internal static void Subscribe(GodotObject source, StringName signal, Delegate handler, Callable relay)
    {
        Subscriptions.GetOrCreateValue(source).Add(new Subscription(signal, handler, relay));
        source.Connect(signal, relay);
    }

    internal static void Unsubscribe(GodotObject source, StringName signal, Delegate handler)
    {
        if (!Subscriptions.TryGetValue(source, out List<Subscription>? all))
            return;
        int index = all.FindLastIndex(one => one.Signal == signal && one.Handler.Equals(handler));
        if (index < 0)
            return;
        if (GodotObject.IsInstanceValid(source))
            source.Disconnect(signal, all[index].Relay);
        all.RemoveAt(index);
    }

    // Godot sees only the relay, so it cannot disconnect a freed node's handler by itself.
    internal static bool KeepIfAlive(GodotObject source, StringName signal, Delegate handler)
    {
        if (handler.Target is not GodotObject target || GodotObject.IsInstanceValid(target))
            return true;
        Unsubscribe(source, signal, handler);
        return false;
    }
}
