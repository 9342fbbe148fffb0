//! The pictures that a lesson can ask for by name.

use sai_kinds::views::HorizontalPodAutoscaler;
use sai_render::members::Layout;

use crate::cluster::Cluster;
use crate::world::workload::Workload;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Gap,
    Rollout,
    Workloads,
    Autoscaler,
    Analysis,
    Schedule,
    Events,
    Workflow,
    Templates,
    Application,
    Rendering,
    Notifications,
    Compare,
}

impl Panel {
    /// In the order in which they stand on the screen.
    pub const ALL: [Self; 13] = [
        Self::Gap,
        Self::Rollout,
        Self::Workloads,
        Self::Autoscaler,
        Self::Analysis,
        Self::Events,
        Self::Schedule,
        Self::Workflow,
        Self::Templates,
        Self::Application,
        Self::Rendering,
        Self::Notifications,
        Self::Compare,
    ];

    /// The name that lessons use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gap => "gap",
            Self::Rollout => "rollout",
            Self::Workloads => "workloads",
            Self::Autoscaler => "autoscaler",
            Self::Analysis => "analysis",
            Self::Schedule => "schedule",
            Self::Events => "events",
            Self::Workflow => "workflow",
            Self::Templates => "templates",
            Self::Application => "application",
            Self::Rendering => "rendering",
            Self::Notifications => "notifications",
            Self::Compare => "compare",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|panel| panel.name() == name)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Gap => "선언과 동작",
            Self::Rollout => "롤아웃",
            Self::Workloads => "워크로드",
            Self::Autoscaler => "오토스케일러",
            Self::Analysis => "분석",
            Self::Schedule => "일정",
            Self::Events => "이벤트의 경로",
            Self::Workflow => "워크플로",
            Self::Templates => "고정된 템플릿",
            Self::Application => "애플리케이션",
            Self::Rendering => "원본과 렌더링 결과",
            Self::Notifications => "알림",
            Self::Compare => "분기 비교",
        }
    }

    /// What the panel says while it has nothing to draw.
    pub fn when_empty(self) -> &'static str {
        match self {
            Self::Gap => {
                "Rollout이나 Deployment를 적용하면 선언한 버전과 실제로 요청을 받는 버전이 여기에 나란히 나옵니다."
            }
            Self::Rollout => "아직 Rollout이 없습니다. 적용하면 단계와 파드, 요청의 흐름이 나옵니다.",
            Self::Workloads => "아직 Deployment, StatefulSet, DaemonSet이 없습니다. 적용하면 버전마다 파드가 나옵니다.",
            Self::Autoscaler => "아직 HorizontalPodAutoscaler가 없습니다. 적용하면 CPU 사용률과 파드 수가 나옵니다.",
            Self::Analysis => "아직 AnalysisRun이 없습니다. 분석이 시작되면 측정값과 임계값이 나옵니다.",
            Self::Schedule => "아직 CronWorkflow나 CronJob이 없습니다. 적용하면 실행한 차례와 건너뛴 차례가 나옵니다.",
            Self::Events => "아직 EventSource나 Sensor가 없습니다. 적용하면 이벤트가 트리거까지 가는 경로가 나옵니다.",
            Self::Workflow => "아직 Workflow가 없습니다. 제출하면 노드와 시도가 나옵니다.",
            Self::Templates => "Workflow가 시작되면 그때 고정된 템플릿과 지금의 WorkflowTemplate이 나란히 나옵니다.",
            Self::Application => "아직 Application이 없습니다. 적용하면 Git과 클러스터를 비교한 결과가 나옵니다.",
            Self::Rendering => "kustomization.yaml 파일이나 Helm 차트가 있으면 원본과 렌더링 결과가 나란히 나옵니다.",
            Self::Notifications => "아직 보낸 알림이 없습니다. 구독한 트리거의 조건이 맞으면 여기에 나옵니다.",
            Self::Compare => {
                "아직 분기가 하나뿐입니다. 되감은 뒤 다른 명령을 실행하면 새 분기가 생기고, 두 미래를 여기서 비교합니다."
            }
        }
    }

    /// Whether a lesson that names these panels is about Workflows alone, and so should not ask for a Rollout.
    pub fn are_for_workflows(names: &[String]) -> bool {
        let has = |panel: Self| names.iter().any(|name| name == panel.name());
        has(Self::Workflow) && !has(Self::Rollout)
    }

    /// Whether the cluster holds anything for this panel. A comparison rests on branches, not on objects.
    pub fn has_objects(self, cluster: &Cluster) -> bool {
        let any = |kind| super::objects::all(cluster, kind).next().is_some();
        match self {
            Self::Gap => !Workload::all(&cluster.store).is_empty(),
            Self::Rollout => any("Rollout"),
            Self::Workloads => super::workloads::declared(cluster).next().is_some(),
            Self::Autoscaler => any(HorizontalPodAutoscaler::KIND),
            Self::Analysis => any("AnalysisRun"),
            Self::Schedule => super::schedule::declared(cluster).next().is_some(),
            Self::Events => super::events::declared(cluster).next().is_some(),
            Self::Workflow => any("Workflow"),
            Self::Templates => any("Workflow") && (any("WorkflowTemplate") || any("ClusterWorkflowTemplate")),
            Self::Application => any("Application") || any("ApplicationSet"),
            Self::Rendering => Layout::of(&cluster.files).units().next().is_some(),
            Self::Notifications => super::notifications::subscribed(cluster).next().is_some(),
            Self::Compare => false,
        }
    }
}
