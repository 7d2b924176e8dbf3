package blackbox

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/test/internal/pki"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// object has the fields that the test reads, of every kind of Kubernetes object.
type object struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Replicas  int
		ClusterIP string `yaml:"clusterIP"`
		Selector  map[string]any
		Ports     []struct {
			Port   int
			Target string `yaml:"targetPort"`
		}
		Template struct {
			Metadata struct{ Labels map[string]any }
			Spec     pod
		}
	}
}

type pod struct {
	Security struct {
		NonRoot bool `yaml:"runAsNonRoot"`
	} `yaml:"securityContext"`
	Containers []struct {
		Args    []string
		EnvFrom []struct {
			ConfigMap struct{ Name string } `yaml:"configMapRef"`
		} `yaml:"envFrom"`
		Env []struct {
			Name, Value string
			From        struct {
				Secret struct{ Name, Key string } `yaml:"secretKeyRef"`
			} `yaml:"valueFrom"`
		}
		Ports []struct {
			Name string
			Port int `yaml:"containerPort"`
		}
		Mounts []struct {
			Name string
			Path string `yaml:"mountPath"`
		} `yaml:"volumeMounts"`
		Startup   probe `yaml:"startupProbe"`
		Liveness  probe `yaml:"livenessProbe"`
		Readiness probe `yaml:"readinessProbe"`
	}
	Volumes []struct {
		Name   string
		Secret struct {
			Name  string `yaml:"secretName"`
			Items []struct{ Key, Path string }
		}
	}
}

type probe struct {
	Get struct{ Path, Port string } `yaml:"httpGet"`
}

// secrets has each Secret's values by key.
type secrets map[string]map[string]string

// mount writes a pod's volumes under a folder, which stands for the root of its container.
func (s secrets) mount(t *testing.T, p pod) (root string) {
	root = t.TempDir()
	volumes := map[string]map[string]string{}
	for _, v := range p.Volumes {
		if volumes[v.Name] = s[v.Secret.Name]; v.Secret.Items != nil {
			volumes[v.Name] = map[string]string{}
		}
		for _, item := range v.Secret.Items {
			volumes[v.Name][item.Path] = s[v.Secret.Name][item.Key]
		}
	}
	for _, mount := range p.Containers[0].Mounts {
		ok(t, os.MkdirAll(root+mount.Path, 0o700))
		for name, text := range volumes[mount.Name] {
			ok(t, os.WriteFile(filepath.Join(root, mount.Path, name), []byte(text), 0o600))
		}
	}
	return root
}

// kustomize returns the objects by "Kind name".
func kustomize(t *testing.T) map[string]object {
	objects := map[string]object{}
	rendered := yaml.NewDecoder(strings.NewReader(runProgram(t, must(devstack.Find("kustomize"))(t), "build", checkout+"deploy/kubernetes").succeeded(t)))
	for {
		var o object
		err := rendered.Decode(&o)
		if errors.Is(err, io.EOF) {
			return objects
		}
		ok(t, err)
		objects[o.Kind+" "+o.Metadata.Name] = o
	}
}

func TestTheKubernetesManifestsRunAsProcesses(t *testing.T) {
	d, authority := must(rig.NewDeployment(t.Context(), sharedStack))(t), must(pki.New(t.TempDir()))(t)
	certificate := must(authority.Issue("tallyport"))(t)
	read := func(path string) string { return string(must(os.ReadFile(path))(t)) }
	token := func(subject string, role access.Role) string {
		return must(authority.Token(access.Identity{Subject: caller.ID(subject), Role: role}, time.Now().Add(time.Hour)))(t)
	}
	provided := secrets{
		"tallyport":        {"redis-url": d.RedisURL, "channel-sync-keys": rig.Key},
		"tallyport-tls":    {"tls.crt": read(certificate.Cert), "tls.key": read(certificate.Key), "ca.crt": read(certificate.CA)},
		"tallyport-tokens": {"token.pub": read(authority.TokenKeys)},
	}
	objects, workloads, probes := kustomize(t), map[string]workload{}, []string{}
	var mountedKeyFiles []string
	for _, name := range serviceNames {
		provided["tallyport"][name+"-database-url"], provided["tallyport-tokens"][name] = d.DatabaseURL, token(name, "service")
		host := "tallyport-" + name
		deployment, service := objects["Deployment "+host].Spec, objects["Service "+host].Spec
		p, labels := deployment.Template.Spec, deployment.Template.Metadata.Labels
		equal(t, name+" has replicas, and not as root", deployment.Replicas > 1 && p.Security.NonRoot, true)
		equal(t, "its component", labels["app.kubernetes.io/component"], any(name))
		equal(t, "its Service's address", service.ClusterIP, "None")
		equal(t, "its Service's pods", service.Selector, labels)
		equal(t, "its budget's pods", objects["PodDisruptionBudget "+host].Spec.Selector["matchLabels"], any(labels))

		c, root, ports := p.Containers[0], provided.mount(t, p), map[string]int{}
		env := maps.Clone(objects["ConfigMap "+c.EnvFrom[0].ConfigMap.Name].Data)
		for setting, value := range env {
			if strings.HasPrefix(value, "/") {
				env[setting] = root + value
			}
		}
		for _, setting := range c.Env {
			env[setting.Name] = setting.Value + provided[setting.From.Secret.Name][setting.From.Secret.Key]
		}
		mountedKeyFiles = append(mountedKeyFiles, env["TALLYPORT_TOKEN_KEYS"])
		for _, port := range c.Ports {
			ports[port.Name] = port.Port
		}
		equal(t, "its gRPC port", fmt.Sprint(":", ports["grpc"]), env["TALLYPORT_LISTEN"])
		for _, port := range service.Ports { // a headless Service maps no port
			equal(t, "its Service's port", port.Port, ports[port.Target])
		}
		for _, p := range []probe{c.Startup, c.Liveness, c.Readiness} {
			probes = append(probes, fmt.Sprint(host, ":", ports[p.Get.Port], " ", p.Get.Path))
		}
		workloads[name] = workload{host: host, args: c.Args, env: env}
	}
	l := newLayout(t)
	l.places["temporal-frontend.temporal:7233"] = d.TemporalAddress
	l.start(workloads)

	trust := client.WithTLS(must(certificate.Client())(t))
	l.trade(trust, client.WithToken(token("test", "admin")))
	user := newStaff(t, "https://"+l.place("tallyport-console:7080"), &http.Transport{TLSClientConfig: must(certificate.Client())(t)})
	l.look(user.with("Cookie", "tallyport_token="+token("test", "viewer")))

	for _, p := range probes {
		address, path, _ := strings.Cut(p, " ")
		becomes(t, "what is wrong with "+p, func() string { return must(fetch(t, "http://"+l.place(address)+path))(t) }, "")
	}
	stranger := must(client.New(l.processes["inventory"].Address, trust))(t)
	defer stranger.Close()
	wantReason(t, errOf(stranger.Inventory.Audit(t.Context(), &inv.AuditRequest{})), "UNAUTHENTICATED")

	ok(t, access.Revoke(authority.TokenKeys, access.Revocation{Target: access.Target{Subject: "test"}, Time: time.Now()}))
	for _, path := range mountedKeyFiles { // as the kubelet would
		ok(t, os.WriteFile(path, []byte(read(authority.TokenKeys)), 0o600))
	}
	for name, process := range l.processes {
		becomes(t, "revocations in "+name, func() string { return metric(t, process.MetricsURL, "tallyport_key_file_revocations") }, "1")
	}
}
