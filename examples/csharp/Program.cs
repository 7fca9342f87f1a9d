// Without arguments it is a pipe candidate. With files from `samestep record --whole-state` it checks them, as a test
// runner would.

if (args.Length == 0)
{
    Port.Candidate.Serve();
    return 0;
}

List<List<string>> checks = [.. args.SelectMany(Port.Candidate.CasesIn).Select(Port.Candidate.Check)];
foreach (string difference in checks.SelectMany(check => check).Take(10)) Console.WriteLine(difference);
int failed = checks.Count(check => check.Count > 0);
Console.WriteLine($"{checks.Count} recorded cases, {failed} differ");
return checks.Count == 0 ? 2 : failed > 0 ? 1 : 0;
