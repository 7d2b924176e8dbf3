package blackbox

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/test/internal/rig"
)

const checkout = "../../"

func checkedIn(t testing.TB, path string) string {
	return string(must(os.ReadFile(checkout + path))(t))
}

func TestTheComposeStackRunsAsProcesses(t *testing.T) {
	var stack struct {
		Services map[string]struct {
			Build       *struct{}
			Command     []string
			Environment map[string]string
			DependsOn   map[string]struct{ Condition string } `json:"depends_on"`
			Healthcheck struct{ Test []string }
			Ports       []struct {
				HostIP string `json:"host_ip"`
			}
		}
	}
	d := must(rig.NewDeployment(t.Context(), sharedStack))(t)
	database := must(url.Parse(d.DatabaseURL))(t)
	password, _ := database.User.Password()
	rendered := runProgram(t, "env", "CHANNEL_SYNC_KEYS="+rig.Key, "POSTGRES_PASSWORD="+password,
		must(devstack.Find("docker-compose"))(t), "--file", checkout+"docker-compose.yml", "config", "--format", "json").succeeded(t)
	ok(t, json.Unmarshal([]byte(rendered), &stack))
	database.User = nil // which the stack's own settings must supply

	l, workloads := newLayout(t), map[string]workload{}
	l.places["temporal:7233"], l.places["redis://redis:6379"] = d.TemporalAddress, d.RedisURL
	const temporalUI = "http://localhost:8233/namespaces/default" // a link for the browser, which no service calls
	l.places[temporalUI] = temporalUI
	for _, name := range withDatabases {
		l.places["postgres://postgres/"+databaseOf(name)] = database.String()
	}
	wantMissingDatabasesMade(t, stack.Services["databases"].Command)
	delete(stack.Services, "databases") // it exits, and so has no health
	for name, service := range stack.Services {
		equal(t, name+" has a health check", len(service.Healthcheck.Test) > 1, true)
		for _, port := range service.Ports {
			equal(t, "where "+name+" is published", port.HostIP, "127.0.0.1")
		}
		if service.Build == nil {
			continue
		}
		for setting, value := range service.Environment {
			if strings.HasSuffix(setting, "_URL") {
				service.Environment[setting] = l.place(value)
			}
		}
		equal(t, name+" waits for", service.DependsOn["databases"].Condition, "service_completed_successfully")
		equal(t, "--insecure, without which it could not leave loopback", service.Environment["TALLYPORT_INSECURE"], "true")
		workloads[name] = workload{host: name, args: service.Command, env: service.Environment}
	}
	l.start(workloads)

	l.trade()
	l.look(newStaff(t, "http://"+l.place("console:7080"), new(http.Transport)))

	check := stack.Services["dispatch"].Healthcheck.Test
	equal(t, "the program", check[:2], []string{"CMD", "/tallyport"})
	for name := range workloads {
		equal(t, "the health check of "+name, stack.Services[name].Healthcheck.Test, check)
	}
	command := slices.Concat(workloads["dispatch"].environ(), []string{must(buildBinary())(t)}, check[2:])
	eventually(t, "it is healthy", func() bool { return runProgram(t, "env", command...).code == 0 })
	ok(t, l.processes["dispatch"].Stop())
	runProgram(t, "env", command...).failed(t, "/readyz")
}

func databaseOf(service string) string { return strings.ReplaceAll(service, "-", "_") }

// wantMissingDatabasesMade runs Compose's command on a server that an earlier release has used.
func wantMissingDatabasesMade(t *testing.T, command []string) {
	server := sharedStack.Postgres
	earlier := openDatabase(t, must(server.Database(t.Context(), "inventory"))(t), "public")
	earlier.exec("CREATE TABLE IF NOT EXISTS kept AS SELECT 1")
	local := map[string]string{"/databases.sql": checkout + "deploy/databases.sql", "postgres://postgres/postgres": server.URL("postgres")}
	var args []string
	for _, arg := range command[1:] {
		args = append(args, cmp.Or(local[arg], arg))
	}

	runProgram(t, must(devstack.Find(command[0]))(t), args...).succeeded(t)

	for _, name := range withDatabases {
		equal(t, "databases of "+name, earlier.count("SELECT count(*) FROM pg_database WHERE datname = $1", databaseOf(name)), 1)
	}
	equal(t, "rows kept", earlier.count("SELECT count(*) FROM kept"), 1)
}

func TestComposeGivesEveryServiceTheOneKeyFile(t *testing.T) {
	t.Parallel()
	type volume struct{ Source, Target string }
	var stack struct {
		Services map[string]struct {
			Environment map[string]string
			Volumes     []volume
		}
	}
	rendered := runProgram(t, "env", "CHANNEL_SYNC_KEYS="+rig.Key, must(devstack.Find("docker-compose"))(t),
		"--file", checkout+"docker-compose.yml", "--file", checkout+"deploy/compose-tokens.yml", "config", "--format", "json").succeeded(t)
	ok(t, json.Unmarshal([]byte(rendered), &stack))

	for _, name := range serviceNames {
		service := stack.Services[name]
		folder := filepath.Dir(service.Environment["TALLYPORT_TOKEN_KEYS"])
		equal(t, "the volumes of "+name, service.Volumes, []volume{{must(filepath.Abs(checkout + "tokens"))(t), folder}})
		equal(t, "its own token", service.Environment["TALLYPORT_SERVICE_TOKEN_FILE"], folder+"/service")
	}
}

func TestAServerThatIsUpButNotReadyIsNotHealthy(t *testing.T) {
	t.Parallel()
	waiting := must(server.Listen(t.Context(), server.Config{Listen: anyPort, MetricsListen: anyPort}, slog.New(slog.DiscardHandler)))(t)
	defer waiting.Close()

	eventually(t, "it says so", func() bool {
		checked := tallyport(t, "health", "--metrics-listen", must(url.Parse(waiting.MetricsURL()))(t).Host)
		equal(t, "exit code", checked.code, 1)
		return strings.Contains(checked.stderr, "not ready")
	})
}
