// All that a C# port needs to be a samestep candidate: the pipe protocol, floats as bits, and recorded cases.
// Copy this file into your project. It needs no package. docs/protocol.md describes the protocol.

#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Samestep;

/// <summary>A part of a case's input. An absent field reads as false, zero or empty.</summary>
public readonly struct Field(JsonNode? node)
{
    public Field this[string name] => new(node?[name]);
    public IEnumerable<Field> Items => node?.AsArray().Select(item => new Field(item)) ?? [];

    /// <summary>Whether it is absent or null.</summary>
    public bool IsNone => node is null;
    public bool Bool => node?.GetValue<bool>() ?? false;
    public int Int => node?.GetValue<int>() ?? 0;

    /// <summary>An enumeration's name, or any other text.</summary>
    public string Text => node?.GetValue<string>() ?? "";

    /// <summary>An id or a flag word.</summary>
    public uint Id => IsNone ? 0 : Convert.ToUInt32(Text, 16);

    public float Float => Floats(1)[0];
    public double Double => IsNone ? 0 : BitConverter.UInt64BitsToDouble(Convert.ToUInt64(Text, 16));
    public Vector3 Vector => new(Floats(3));
    public Plane Plane => new(new Vector4(Floats(4)));

    /// <summary>The centre in X, Y and Z, and the radius in W.</summary>
    public Vector4 Sphere => new(Floats(4));

    /// <summary>Cases list w first, and System.Numerics takes it last.</summary>
    public Quaternion Quaternion
    {
        get
        {
            float[] q = Floats(4);
            return new(q[1], q[2], q[3], q[0]);
        }
    }

    public Matrix4x4 Matrix
    {
        get
        {
            float[] floats = Floats(16);
            Matrix4x4 matrix = default;
            for (int i = 0; i < 16; i++) matrix[i / 4, i % 4] = floats[i];
            return matrix;
        }
    }

    float[] Floats(int count) => IsNone
        ? new float[count]
        : Array.ConvertAll(Text.Split(' '), bits => BitConverter.UInt32BitsToSingle(Convert.ToUInt32(bits, 16)));
}

/// <summary>Throw it from an op to pass over a case. A sweep counts those apart, by reason.</summary>
public sealed class SkipException(string reason) : Exception(reason);

/// <summary>Throw it from an op for an input that has no answer. That is right if the reference refuses too.</summary>
public sealed class RefusalException(string why) : Exception(why);

/// <summary>
/// The ops that a port answers. Each maps an input to an anonymous object with the output's fields, such as
/// <c>new { result = true, normal }</c>. A field is a bool, an int, a uint (an id or a flag word), a string (an
/// enumeration's name), a float, a double, a System.Numerics value, null, a sequence, or another such object.
/// </summary>
public sealed class Candidate
{
    readonly Dictionary<string, Func<Field, object>> ops = [];

    public Func<Field, object> this[string op] { set => ops[op] = value; }

    /// <summary>The form in which it reads a world: "none", "file" or "data_files".</summary>
    public string WorldForm { get; init; } = "none";

    /// <summary>Takes the load message, with its <c>path</c>, <c>landblocks</c> and <c>cells</c>.</summary>
    public Action<Field>? Load { get; init; }

    /// <summary>Answers samestep until standard input ends. What the port prints goes to standard error.</summary>
    public void Serve()
    {
        using var input = new StreamReader(Console.OpenStandardInput());
        using var output = new StreamWriter(Console.OpenStandardOutput());
        Console.SetOut(Console.Error);
        while (input.ReadLine() is string line)
        {
            output.Write(ReplyTo(JsonNode.Parse(line)!).ToJsonString());
            output.Write('\n');
            output.Flush();
        }
    }

    /// <summary>The lines of a file from <c>samestep record --whole-state</c> whose op it answers.</summary>
    public IEnumerable<string> CasesIn(string path) => File.ReadLines(path)
        .Where(line => !string.IsNullOrWhiteSpace(line) && ops.ContainsKey((string)JsonNode.Parse(line)!["op"]!));

    /// <summary>
    /// Runs such a line, and gives a sentence for each recorded field whose bits differ. A skipped case gives one too,
    /// so that it cannot pass unseen.
    /// </summary>
    public List<string> Check(string recordedCase)
    {
        JsonNode recorded = JsonNode.Parse(recordedCase)!;
        JsonNode reply = ReplyTo(recorded);
        if (recorded["refused"] is not null && reply["refused"] is not null) return [];
        if (recorded["out"] is null || reply["out"] is null) return [$"{recorded["id"]}: {reply.ToJsonString()}"];
        return [.. Differences($"{recorded["id"]}: out", recorded["out"], reply["out"])];
    }

    JsonNode ReplyTo(JsonNode message)
    {
        JsonObject Reply(string key, JsonNode? value) =>
            message["id"] is JsonNode id ? new() { ["id"] = id.DeepClone(), [key] = value } : new() { [key] = value };
        try
        {
            switch ((string?)message["type"])
            {
                case "hello":
                    return ToJson(new { type = "hello", protocol = 1, ops = ops.Keys, world = WorldForm })!;
                case "load":
                    Load?.Invoke(new Field(message));
                    return Reply("type", "loaded");
                default:
                    return Reply("out", ToJson(ops[(string)message["op"]!](new Field(message["in"]))));
            }
        }
        catch (SkipException skip) { return Reply("skip", skip.Message); }
        catch (RefusalException refusal) { return Reply("refused", refusal.Message); }
        catch (Exception error) { return Reply("error", error.ToString()); }
    }

    static JsonNode? ToJson(object? value) => value switch
    {
        null => null,
        bool flag => flag,
        int number => number,
        uint id => $"0x{id:X8}",
        string text => text,
        float f => Bits(f),
        double d => BitConverter.DoubleToUInt64Bits(d).ToString("x16"),
        Vector3 v => Bits(v.X, v.Y, v.Z),
        Vector4 v => Bits(v.X, v.Y, v.Z, v.W),
        Quaternion q => Bits(q.W, q.X, q.Y, q.Z),
        Plane p => Bits(p.Normal.X, p.Normal.Y, p.Normal.Z, p.D),
        Matrix4x4 m => Bits([.. Enumerable.Range(0, 16).Select(i => m[i / 4, i % 4])]),
        IEnumerable items => new JsonArray([.. items.Cast<object?>().Select(ToJson)]),
        ValueType => throw new NotSupportedException($"an output cannot hold a {value.GetType()}"),
        _ => new JsonObject(value.GetType().GetProperties()
            .Select(field => KeyValuePair.Create(field.Name, ToJson(field.GetValue(value))))),
    };

    static string Bits(params float[] floats) =>
        string.Join(' ', floats.Select(f => BitConverter.SingleToUInt32Bits(f).ToString("x8")));

    static IEnumerable<string> Differences(string path, JsonNode? recorded, JsonNode? got) => (recorded, got) switch
    {
        (JsonObject a, JsonObject b) => a.SelectMany(each => Differences($"{path}.{each.Key}", each.Value, b[each.Key])),
        (JsonArray a, JsonArray b) when a.Count == b.Count => a.SelectMany((each, i) => Differences($"{path}[{i}]", each, b[i])),
        _ when Canonical(recorded) == Canonical(got) => [],
        _ => [$"{path}: recorded {Canonical(recorded)}, got {Canonical(got)}"],
    };

    /// <summary>Any NaN equals any other. All else counts to the bit, the sign of zero too.</summary>
    static string Canonical(JsonNode? node) => node?.GetValueKind() == JsonValueKind.String
        ? string.Join(' ', node.GetValue<string>().Split(' ').Select(word => IsNaN(word) ? "nan" : word))
        : node?.ToJsonString() ?? "null";

    static bool IsNaN(string word) => ulong.TryParse(word, NumberStyles.AllowHexSpecifier, null, out ulong bits) &&
        word.Length switch
        {
            8 => float.IsNaN(BitConverter.UInt32BitsToSingle((uint)bits)),
            16 => double.IsNaN(BitConverter.UInt64BitsToDouble(bits)),
            _ => false,
        };
}
