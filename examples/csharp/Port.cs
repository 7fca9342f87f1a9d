using System.Numerics;
using Samestep;

/// <summary>The arithmetic rung as a C# port has it: mostly one call of System.Numerics for each op.</summary>
public static class Port
{
    public static readonly Candidate Candidate = new()
    {
        ["dot"] = x => Result(Vector3.Dot(x["a"].Vector, x["b"].Vector)),
        ["cross"] = x => Result(Vector3.Cross(x["a"].Vector, x["b"].Vector)),
        ["length"] = x => Result(x["a"].Vector.Length()),
        ["normalize"] = x => Result(Vector3.Normalize(x["a"].Vector)),
        ["lerp"] = x => Result(Vector3.Lerp(x["a"].Vector, x["b"].Vector, x["t"].Float)),
        ["quat_mul"] = x => Result(x["a"].Quaternion * x["b"].Quaternion),
        ["quat_normalize"] = x => Result(Quaternion.Normalize(x["q"].Quaternion)),
        ["quat_lerp"] = x => Result(Quaternion.Lerp(x["a"].Quaternion, x["b"].Quaternion, x["t"].Float)),
        ["rotate"] = x => Result(Vector3.Transform(x["v"].Vector, x["q"].Quaternion)),
        ["unrotate"] = x => Result(Unrotate(x["v"].Vector, x["q"].Quaternion)),
        ["matrix_from_quat"] = x => Result(Matrix4x4.CreateFromQuaternion(x["q"].Quaternion)),
        ["transform"] = x => Result(Vector3.Transform(x["v"].Vector, x["m"].Matrix)),
        ["global_to_local"] = x =>
            Result(Unrotate(x["p"].Vector - x["frame"]["origin"].Vector, x["frame"]["orientation"].Quaternion)),
        ["make_plane"] = x => new { plane = MakePlane([.. x["vertices"].Items.Select(vertex => vertex.Vector)]) },
    };

    static object Result(object result) => new { result };

    static Vector3 Unrotate(Vector3 v, Quaternion q) =>
        Vector3.Transform(v, Matrix4x4.Transpose(Matrix4x4.CreateFromQuaternion(q)));

    static Plane MakePlane(Vector3[] vertices)
    {
        Vector3 area = Vector3.Zero;
        for (int i = 1; i + 1 < vertices.Length; i++)
        {
            area += Vector3.Cross(vertices[i] - vertices[0], vertices[i + 1] - vertices[0]);
        }
        Vector3 normal = Vector3.Normalize(area);
        float total = 0;
        foreach (Vector3 vertex in vertices) total += Vector3.Dot(normal, vertex);
        return new Plane(normal, -(total / vertices.Length));
    }
}
